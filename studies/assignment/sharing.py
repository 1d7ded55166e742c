"""Passing held units on to someone who has none, so that nobody waits for a lease to run out.

People who arrive together share what there is, and whoever has fallen silent yields to those at work.
"""

import time
from typing import NamedTuple

from studies.assignment.places import give_back_leases
from studies.assignment.seats import Seat, lock_seats, save_seat
from studies.db.cursor import Cursor, marks, write_cursor

SILENCE = 40
"""Seconds without a request after which someone's units may go to a person who has nothing else to do."""
FEWEST_SHARED = 4
"""Half of so many leaves the holder the unit on their screen and the next, which they may reach unannounced."""

_HELD = "a.enrolment_id = e.id AND a.state = 'leased' AND a.purpose = 'work' AND NOT a.surplus"
_NEW = """COALESCE((SELECT mine.state FROM studies_assignment mine WHERE mine.enrolment_id = %s
                    AND mine.unit_id = a.unit_id AND mine.purpose = 'work'), 'expired') = 'expired'"""


class Holder(NamedTuple):
    digest: str
    enrolment: int


def others_hold_places(cursor: Cursor, seat: Seat) -> bool:
    """Whether what others hold could still become this person's work."""
    return _find_holder(cursor, seat, "true") is not None


def yielding_holder(cursor: Cursor, seat: Seat) -> Holder | None:
    """Someone who is silent or, for a newcomer, who holds more than they have done."""
    silent = _find_holder(cursor, seat, "e.leased_until < %s", _silent_until(seat))
    if silent or seat.done:
        return silent
    count = f"(SELECT COUNT(*) FROM studies_assignment a WHERE {_HELD})"
    return _find_holder(cursor, seat, f"e.done < {count} AND {count} >= {FEWEST_SHARED}")


def take_over(holder: Holder, taker: Seat) -> None:
    """Free some of the holder's units for the taker to claim. No other enrolment may be locked meanwhile."""
    with write_cursor() as cursor:
        for seat in lock_seats(cursor, holder.digest, or_none=True):
            if seat.id == holder.enrolment and (spare := _spare(cursor, seat, taker)[-taker.room :]):
                give_back_leases(cursor, seat, spare)
                cursor.run(
                    f"UPDATE studies_assignment SET state = 'expired' WHERE id IN ({marks(spare)})", *spare
                )
                save_seat(cursor, seat)


def _spare(cursor: Cursor, holder: Seat, taker: Seat) -> list[int]:
    """The assignments that the holder can do without. The one on their screen goes last, since they may be slow."""
    held = cursor.rows(
        f"""SELECT a.id, {_NEW} FROM studies_enrolment e JOIN studies_assignment a ON {_HELD}
            WHERE e.id = %s ORDER BY a.id""",
        taker.id,
        holder.id,
    )

    def wanted(start: int) -> list[int]:
        return [assignment for assignment, new in held[start:] if new]

    if (holder.leased_until or 0) < _silent_until(holder):
        return wanted(1) or wanted(0)
    return wanted((len(held) + 1) // 2) if not taker.done and len(held) >= FEWEST_SHARED else []


def _silent_until(seat: Seat) -> float:
    """Each request renews a lease, so one that ends before this belongs to someone who is silent."""
    return time.time() - SILENCE + seat.spec.lease_seconds


def _find_holder(cursor: Cursor, seat: Seat, condition: str, *parameters: float) -> Holder | None:
    if seat.room <= 0 or seat.bound:
        return None
    found = cursor.rows(
        f"""SELECT p.digest, e.id FROM studies_enrolment e JOIN studies_participant p ON p.id = e.participant_id
            WHERE e.leased_until IS NOT NULL AND e.round_id = %s AND e.pool = %s AND {condition}
              AND EXISTS (SELECT 1 FROM studies_assignment a WHERE {_HELD} AND {_NEW})
            LIMIT 1""",
        seat.round_id,
        seat.pool,
        *parameters,
        seat.id,
    )
    return Holder(*found[0]) if found else None
