"""Excluding a participant's work, and counting it again."""

from studies.answering.admission import admission
from studies.assignment.leases import end_leases, has_work_ahead
from studies.assignment.places import retake_places
from studies.assignment.seats import Seat, by_round, lock_seats, save_seat
from studies.db.cursor import Cursor, write_cursor
from studies.errors import Refusal
from studies.models import Participant


def exclude_participant(participant: Participant, reason: str) -> None:
    """Stop counting their answers, and offer their places to others. Nothing is deleted."""
    if not reason.strip():
        raise Refusal("An exclusion needs a reason.")
    with write_cursor() as cursor:
        for seat in by_round(lock_seats(cursor, participant.digest, or_none=True)):
            if not seat.exclusion:
                seat.changes += 1
                end_leases(cursor, seat, with_answers=True)
        participant.exclusion = reason.strip()
        participant.save(update_fields=["exclusion"])


def reinstate_participant(participant: Participant) -> None:
    """Count their answers again. Those whose places have gone to others are surplus until one comes free."""
    with write_cursor() as cursor:
        seats = [seat for seat in lock_seats(cursor, participant.digest, or_none=True) if seat.exclusion]
        participant.exclusion = ""
        participant.save(update_fields=["exclusion"])
        for seat in by_round(seats):
            retake_places(cursor, seat)
            seat.changes += 1
            save_seat(cursor, seat)
        if seats:
            admission().reinstated(participant, through=_is_through(cursor, seats))


def _is_through(cursor: Cursor, seats: list[Seat]) -> bool:
    entered = {None, *(seat.spec.slug for seat in seats)}
    return all(
        seat.spec.then in entered
        and (seat.state == "closed" or seat.finished is not None or not has_work_ahead(cursor, seat))
        for seat in seats
    )
