"""A participant's withdrawal."""

from typing import Any

from django.db.models import F

from studies.assignment.leases import end_leases
from studies.assignment.seats import by_round, lock_seats
from studies.db.cursor import write_cursor
from studies.erasure.actions import request_erasure
from studies.erasure.journal import open_journal
from studies.models import Answer, Participant, Round, Study, Withdrawal
from studies.pseudonyms import public_name
from studies.removal.actions import lock_study
from studies.signals import before_withdrawal, withdrawn
from studies.uploads.names import discard_waiting_judgments, replace_name


def withdraw_participant(participant: Participant) -> Withdrawal:
    """Erase the person and all they said from the live study, offer their places to others, and queue the rest."""
    study, pseudonym = participant.study, public_name(participant.study, participant.pseudonym)
    with write_cursor() as cursor:
        # Items may go with them, and a removal locks the study before any person.
        lock_study(study)
        withdrawal = study.withdrawals.filter(pseudonym=pseudonym).first()
        withdrawal = withdrawal or study.withdrawals.create(pseudonym=pseudonym)
        if not Participant.objects.filter(pk=participant.pk).exists():
            return withdrawal
        before_withdrawal.send(Participant, participant=participant)
        seats = by_round(lock_seats(cursor, participant.digest, or_none=True))
        for seat in seats:
            if not seat.exclusion:
                end_leases(cursor, seat, with_answers=True)
        withdrawn.send(Participant, withdrawal=withdrawal, participant=participant)
        if participant.enrolments.filter(round__imported=True).exists():
            discard_waiting_judgments(study)
        if participant.pseudonym != pseudonym:
            replace_name(study, participant.pseudonym, pseudonym)
        Answer.objects.filter(assignment__enrolment__participant=participant).delete()
        participant.delete()
        # Their count of changes is gone with them, so the version tells reports that they are stale.
        Round.objects.filter(id__in=[seat.round_id for seat in seats]).update(version=F("version") + 1)
        request_erasure(study)
        with open_journal() as journal:
            journal.add_withdrawals(study, [pseudonym])
    return withdrawal


def withdraw_again(study: Study, **signal: Any) -> int:
    """Erase those who withdrew and are there all the same, and return how many they were.

    A restore brings them back, as does an import that was under way. One person may also have been imported twice,
    under their name and under its pseudonym.
    """
    gone = set(study.withdrawals.values_list("pseudonym", flat=True))
    names = study.participants.values_list("pk", "pseudonym") if gone else ()
    back = [pk for pk, name in names if public_name(study, name) in gone]
    for participant in Participant.objects.filter(pk__in=back).select_related("study"):
        withdraw_participant(participant)
    with open_journal() as journal:
        journal.add_withdrawals(study, gone)
    return len(back)
