from django.apps import AppConfig


class AgreementConfig(AppConfig):
    name = "agreement"

    def ready(self) -> None:
        from agreement.reports.erasing import erase_reports, erase_reports_on_items, replace_report
        from agreement.reports.rounds import reporting
        from agreement.reports.sources import add_source
        from studies.signals import items_removed, judgments_changed, withdrawn

        withdrawn.connect(erase_reports)
        items_removed.connect(erase_reports_on_items)
        judgments_changed.connect(replace_report)
        reporting.connect(add_source)
