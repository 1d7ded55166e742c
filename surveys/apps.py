from django.apps import AppConfig


class SurveysConfig(AppConfig):
    name = "surveys"

    def ready(self) -> None:
        from studies.items.signals import items_removed
        from surveys.removal import erase_assertions

        items_removed.connect(erase_assertions)
