from django.apps import AppConfig


class AgreementConfig(AppConfig):
    name = "agreement"

    def ready(self) -> None:
        from agreement.erasing import erase_reports, erase_reports_on_items, replace_report
        from agreement.rounds import reporting
        from agreement.sources import add_source
        from studies.items.signals import items_removed
        from studies.uploads.shares import judgments_changed
        from studies.work.withdrawal import withdrawn

        withdrawn.connect(erase_reports)
        items_removed.connect(erase_reports_on_items)
        judgments_changed.connect(replace_report)
        reporting.connect(add_source)
