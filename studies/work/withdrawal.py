"""A participant's withdrawal."""

from typing import Any

from django.db.models import F
from django.dispatch import Signal, receiver

from studies.erasure.actions import erasing, request_erasure
from studies.erasure.journal import open_journal
from studies.erasure.names import discard_waiting_judgments, replace_name
from studies.items.actions import lock_study
from studies.models import Answer, Participant, Round, Study, Withdrawal
from studies.pseudonyms import public_name
from studies.work.leases import end_leases
from studies.work.ledger import open_ledger
from studies.work.seats import by_round, lock_seats

withdrawing = Signal()
"""Sent with the `participant` before any of their rows is locked: the time to remove items that were theirs."""
withdrawn = Signal()
"""Sent with the `withdrawal` and the `participant` before the erasure, for apps that hold more of them."""
tracing = Signal()
"""Sent with the `study`. A receiver returns, by release number, the withdrawn pseudonyms that it holds."""


def withdraw_participant(participant: Participant) -> Withdrawal:
    """Erase the person and all they said from the live study, offer their places to others, and queue the rest."""
    study, pseudonym = participant.study, public_name(participant.study, participant.pseudonym)
    with open_ledger() as ledger:
        # Items may go with them, and a removal locks the study before any person.
        lock_study(study)
        withdrawal = study.withdrawals.filter(pseudonym=pseudonym).first()
        withdrawal = withdrawal or study.withdrawals.create(pseudonym=pseudonym)
        if not Participant.objects.filter(pk=participant.pk).exists():
            return withdrawal
        withdrawing.send(Participant, participant=participant)
        seats = by_round(lock_seats(ledger, participant.digest, or_none=True))
        for seat in seats:
            if not seat.exclusion:
                end_leases(ledger, seat, with_answers=True)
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


@receiver(erasing)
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
