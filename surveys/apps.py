from django.apps import AppConfig


class SurveysConfig(AppConfig):
    name = "surveys"

    def ready(self) -> None:
        from studies.items.signals import items_removed
        from studies.work.withdrawal import withdrawing
        from surveys.removal import erase_assertions
        from surveys.withdrawal import remove_their_items

        items_removed.connect(erase_assertions)
        withdrawing.connect(remove_their_items)
