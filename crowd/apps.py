from django.apps import AppConfig


class CrowdConfig(AppConfig):
    name = "crowd"

    def ready(self) -> None:
        from crowd.attention import concerns_of_people
        from crowd.payees import keep_payee
        from studies.attention import gathering
        from studies.work.withdrawal import withdrawn

        gathering.connect(concerns_of_people)
        withdrawn.connect(keep_payee)
