from django.apps import AppConfig


class AgreementConfig(AppConfig):
    name = "agreement"

    def ready(self) -> None:
        from agreement.erasing import erase_reports, erase_reports_on_items
        from studies.items.signals import items_removed
        from studies.work.withdrawal import withdrawn

        withdrawn.connect(erase_reports)
        items_removed.connect(erase_reports_on_items)
