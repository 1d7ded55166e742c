"""Excluding a participant's work, and counting it again."""

from studies.errors import Refusal
from studies.models import Participant
from studies.work.doors import doors
from studies.work.leases import end_leases, has_work_ahead
from studies.work.ledger import Ledger, open_ledger
from studies.work.places import retake_places
from studies.work.seats import Seat, by_round, lock_seats, save_seat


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
    """Count their answers again. Those whose places have gone to others are surplus until one comes free."""
    with open_ledger() as ledger:
        seats = [seat for seat in lock_seats(ledger, participant.digest, or_none=True) if seat.exclusion]
        participant.exclusion = ""
        participant.save(update_fields=["exclusion"])
        for seat in by_round(seats):
            retake_places(ledger, seat)
            seat.changes += 1
            save_seat(ledger, seat)
        if seats:
            doors().reinstated(participant, through=_is_through(ledger, seats))


def _is_through(ledger: Ledger, seats: list[Seat]) -> bool:
    entered = {None, *(seat.spec.slug for seat in seats)}
    return all(
        seat.spec.then in entered
        and (seat.state == "closed" or seat.finished is not None or not has_work_ahead(ledger, seat))
        for seat in seats
    )
