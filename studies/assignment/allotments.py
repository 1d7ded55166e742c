"""Claiming the units that are set aside for a person. The quotas are kept as in any other claim."""

from collections.abc import Iterator
from typing import Any

from studies.assignment.places import Claimed
from studies.assignment.seats import Seat
from studies.db.cursor import Cursor

SWEEP_EVERY = 16
"""Screens. What a person has done is struck off the front of their queue so often, which keeps the search short."""
_STATE = """COALESCE((SELECT a.state FROM studies_assignment a
                      WHERE a.enrolment_id = %s AND a.unit_id = l.unit_id AND a.purpose = 'work'), 'expired')"""
_NEXT = f"""SELECT l.id, l.position, l.unit_id, l.origin = 'given' FROM studies_allotment l
            WHERE l.share_id = %s AND (l.position, l.id) > (%s, %s) AND {_STATE} = 'expired'
            ORDER BY l.position, l.id LIMIT 1"""
_OPEN = "SELECT q.id FROM studies_quota q WHERE q.unit_id = %s AND q.pool = %s AND (%s OR q.taken < q.places)"
_TAKE = (
    "UPDATE studies_quota SET taken = taken + 1, places = places + CASE WHEN taken < places THEN 0 ELSE 1 END"
)


def take_allotted(cursor: Cursor, seat: Seat, most: int, *, wait: bool) -> list[Claimed]:
    """Take a place on the person's next units. One that an owner gave them opens a place if it finds none."""
    if not seat.done % SWEEP_EVERY:
        front = f"SELECT id FROM studies_allotment WHERE share_id = %s ORDER BY position, id LIMIT {4 * SWEEP_EVERY}"
        _strike_off(
            cursor, f"l.id IN ({front}) AND {_STATE} NOT IN ('expired', 'leased')", seat.share, seat.id
        )
    claimed = []
    for allotment, _, unit, given in _queue(cursor, seat):
        if cursor.run(f"{_TAKE} WHERE id = ({_OPEN} {cursor.lock('q', wait=wait)})", unit, seat.pool, given):
            # The search for free places stays where it is.
            claimed.append(Claimed(unit, seat.cursor - 1))
            # A queue is not in the order in which quotas may be waited for.
            if wait or len(claimed) == most:
                break
        elif not cursor.rows(_OPEN, unit, seat.pool, given):
            _strike_off(cursor, "l.id = %s", allotment)
    return claimed


def has_allotted(cursor: Cursor, seat: Seat) -> bool:
    """Whether this person could claim one of their own units. Nothing is taken or locked."""
    queue = _queue(cursor, seat) if seat.share else ()
    return any(cursor.rows(_OPEN, unit, seat.pool, given) for *_, unit, given in queue)


def _queue(cursor: Cursor, seat: Seat) -> Iterator[tuple[Any, ...]]:
    """The allotments that are new to this person: id, position, unit, and whether an owner gave it."""
    allotment, position = 0, -(2**31)
    while rows := cursor.rows(_NEXT, seat.share, position, allotment, seat.id):
        allotment, position, *_ = rows[0]
        yield rows[0]


def _strike_off(cursor: Cursor, which: str, *parameters: object) -> None:
    """Rows that a dealer has locked are left to the dealer."""
    found = f"SELECT l.id FROM studies_allotment l WHERE {which} {cursor.lock('l', wait=False)}"
    cursor.run(f"DELETE FROM studies_allotment WHERE id IN ({found})", *parameters)
