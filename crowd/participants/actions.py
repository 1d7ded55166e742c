"""Excluding a participant by a researcher's decision, and reinstating them."""

from django.contrib.auth.models import User

from crowd.models import Ruling
from crowd.participants.queries import find_participant
from crowd.quality.actions import exclude_participant, reinstate_participant
from studies.assignment.seats import lock_seats
from studies.db.cursor import write_cursor
from studies.errors import Conflict, Refusal
from studies.models import Participant

LONGEST_REASON = 1000


def exclude(participant: Participant, reason: str, by: User) -> None:
    """A researcher's exclusion. Given again, it only changes the reason."""
    if not 0 < len(reason.strip()) <= LONGEST_REASON:
        raise Refusal(f"An exclusion needs a reason, of at most {LONGEST_REASON:,} characters.")
    with write_cursor() as cursor:
        lock_seats(cursor, participant.digest, or_none=True)
        if find_participant(participant.study, participant.pseudonym).exclusion != reason.strip():
            exclude_participant(participant, reason)
            Ruling.objects.create(participant=participant, reason=participant.exclusion, by=by)


def reinstate(participant: Participant, by: User) -> None:
    """Count the person's work again. No limit excludes them after this."""
    with write_cursor() as cursor:
        lock_seats(cursor, participant.digest, or_none=True)
        if not find_participant(participant.study, participant.pseudonym).exclusion:
            raise Conflict(f"{participant} is not excluded.")
        reinstate_participant(participant)
        Ruling.objects.create(participant=participant, by=by)
