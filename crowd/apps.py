from django.apps import AppConfig


class CrowdConfig(AppConfig):
    name = "crowd"

    def ready(self) -> None:
        from crowd.attention import concerns_of_people
        from crowd.payees import keep_payee
        from crowd.prolific.status import look_before_retiring, require_not_live
        from crowd.removal import erase_notes_and_exercises
        from studies.attention import gathering
        from studies.items.signals import items_removed
        from studies.retiring import about_to_retire, archiving
        from studies.work.browsers import remember_withdrawal
        from studies.work.withdrawal import withdrawn

        about_to_retire.connect(look_before_retiring)
        archiving.connect(require_not_live)
        gathering.connect(concerns_of_people)
        withdrawn.connect(keep_payee)
        withdrawn.connect(remember_withdrawal)
        items_removed.connect(erase_notes_and_exercises)
