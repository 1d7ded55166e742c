from django.apps import AppConfig


class CrowdConfig(AppConfig):
    name = "crowd"

    def ready(self) -> None:
        from crowd.payees import keep_payee
        from studies.work.withdrawal import withdrawn

        withdrawn.connect(keep_payee)
