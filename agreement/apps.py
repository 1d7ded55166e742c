from django.apps import AppConfig


class AgreementConfig(AppConfig):
    name = "agreement"

    def ready(self) -> None:
        from agreement.erasing import erase_reports
        from studies.work.withdrawal import withdrawn

        withdrawn.connect(erase_reports)
