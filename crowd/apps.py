from django.apps import AppConfig


class CrowdConfig(AppConfig):
    name = "crowd"

    def ready(self) -> None:
        from crowd.participants.notices import concerns_of_people
        from crowd.prolific.status import look_before_retiring, require_not_live
        from crowd.receivers import erase_notes_and_exercises
        from crowd.recruitment.payees import keep_payee
        from studies.answering.browsers import remember_withdrawal
        from studies.signals import about_to_retire, archiving, gathering, items_removed, withdrawn

        about_to_retire.connect(look_before_retiring)
        archiving.connect(require_not_live)
        gathering.connect(concerns_of_people)
        withdrawn.connect(keep_payee)
        withdrawn.connect(remember_withdrawal)
        items_removed.connect(erase_notes_and_exercises)
