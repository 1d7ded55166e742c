"""A participant's withdrawal, the one thing that erases."""

from django.db.models import F
from django.dispatch import Signal

from studies.erasure.actions import request_erasure
from studies.models import Answer, Participant, Round, Withdrawal
from studies.pseudonyms import public_name
from studies.work.leases import end_leases
from studies.work.ledger import open_ledger
from studies.work.seats import by_round, lock_seats

withdrawn = Signal()
"""Sent with the `withdrawal` and the `participant` before the erasure, for apps that hold more of them."""
tracing = Signal()
"""Sent with the `study`. A receiver returns, by release number, the withdrawn pseudonyms that it holds."""


def withdraw_participant(participant: Participant) -> Withdrawal:
    """Erase the person and all they said from the live study, and offer their places to others."""
    with open_ledger() as ledger:
        seats = by_round(lock_seats(ledger, participant.digest))
        for seat in seats:
            if not seat.exclusion:
                end_leases(ledger, seat, with_answers=True)
        study = participant.study
        withdrawal = study.withdrawals.create(pseudonym=public_name(study, participant.pseudonym))
        withdrawn.send(Participant, withdrawal=withdrawal, participant=participant)
        Answer.objects.filter(assignment__enrolment__participant=participant).delete()
        participant.delete()
        # Their count of changes is gone with them, so the version tells reports that they are stale.
        Round.objects.filter(id__in=[seat.round_id for seat in seats]).update(version=F("version") + 1)
        request_erasure(study)
    return withdrawal
