from django.apps import AppConfig


class CrowdConfig(AppConfig):
    name = "crowd"

    def ready(self) -> None:
        from crowd.attention import concerns_of_people
        from crowd.payees import keep_payee
        from crowd.prolific.account import require_not_live
        from crowd.removal import erase_notes_and_exercises
        from studies.attention import gathering
        from studies.items.signals import items_removed
        from studies.retiring import archiving
        from studies.work.withdrawal import withdrawn

        archiving.connect(require_not_live)
        gathering.connect(concerns_of_people)
        withdrawn.connect(keep_payee)
        items_removed.connect(erase_notes_and_exercises)
