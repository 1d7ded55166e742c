"""Excluding a participant's work, and counting it again."""

from studies.errors import Refusal
from studies.models import Assignment, Participant
from studies.work.leases import end_leases
from studies.work.ledger import open_ledger
from studies.work.places import take_place
from studies.work.seats import by_round, lock_seats, save_seat


def exclude_participant(participant: Participant, reason: str) -> None:
    """Stop counting their answers, and offer their places to others. Nothing is deleted."""
    if not reason.strip():
        raise Refusal("An exclusion needs a reason.")
    with open_ledger() as ledger:
        for seat in by_round(lock_seats(ledger, participant.digest, or_none=True)):
            if not seat.exclusion:
                seat.changes += 1
                end_leases(ledger, seat, with_answers=True)
        participant.exclusion = reason.strip()
        participant.save(update_fields=["exclusion"])


def reinstate_participant(participant: Participant) -> None:
    """Count their answers again. Those whose places have gone to others become surplus."""
    with open_ledger() as ledger:
        for seat in by_round(lock_seats(ledger, participant.digest, or_none=True)):
            if not seat.exclusion:
                continue
            answered = Assignment.objects.filter(
                enrolment=seat.id,
                state=Assignment.State.ANSWERED,
                purpose=Assignment.Purpose.WORK,
                surplus=False,
            )
            for assignment, unit in list(answered.order_by("unit__position").values_list("id", "unit_id")):
                if not take_place(ledger, seat, unit):
                    Assignment.objects.filter(id=assignment).update(surplus=True)
            seat.changes += 1
            save_seat(ledger, seat)
        participant.exclusion = ""
        participant.save(update_fields=["exclusion"])
