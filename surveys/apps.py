from django.apps import AppConfig


class SurveysConfig(AppConfig):
    name = "surveys"

    def ready(self) -> None:
        from studies.signals import items_removed, withdrawing
        from surveys.review.removal import erase_assertions
        from surveys.review.withdrawal import remove_their_items

        items_removed.connect(erase_assertions)
        withdrawing.connect(remove_their_items)
