"""Claiming the units that are set aside for a person. The quotas are kept as in any other claim."""

from collections.abc import Iterator
from typing import NamedTuple

from studies.assignment.places import Claimed
from studies.assignment.seats import Seat
from studies.db.cursor import Cursor, marks

READ_AT_ONCE = 12
"""More than a person holds, so that one look usually finds the next unit."""


class Waiting(NamedTuple):
    allotment: int
    position: int
    unit: int
    given: bool
    state: str
    """Of the person's assignment, where `expired` also stands for none."""
    quota: int | None
    free: bool

    @property
    def claimable(self) -> bool:
        return self.state == "expired" and self.quota is not None and (self.free or self.given)


def take_allotted(cursor: Cursor, seat: Seat, most: int, *, wait: bool) -> list[Claimed]:
    """Take a place on the person's next units. Those that are done or full are struck off on the way."""
    claimed, spent = list[Claimed](), list[int]()
    for one in _queue(cursor, seat):
        if not one.claimable:
            spent += [one.allotment] * (one.state != "leased")
        elif cursor.run(
            f"""UPDATE studies_quota
                SET taken = taken + 1, places = places + CASE WHEN taken < places THEN 0 ELSE 1 END
                WHERE id = (SELECT q.id FROM studies_quota q WHERE q.id = %s AND (%s OR q.taken < q.places)
                            {cursor.lock("q", wait=wait)})""",
            one.quota,
            bool(one.given),
        ):
            # The search for free places stays where it is.
            claimed.append(Claimed(one.unit, seat.cursor - 1))
            # A queue is not in the order in which quotas may be waited for.
            if wait or len(claimed) == most:
                break
    if len(spent) >= READ_AT_ONCE // 2:
        for start in range(0, len(spent), 500):
            some = spent[start : start + 500]
            cursor.run(
                f"""DELETE FROM studies_allotment WHERE id IN (
                        SELECT l.id FROM studies_allotment l WHERE l.id IN ({marks(some)})
                        {cursor.lock("l", wait=False)})""",
                *some,
            )
    return claimed


def has_allotted(cursor: Cursor, seat: Seat) -> bool:
    return seat.share is not None and any(one.claimable for one in _queue(cursor, seat))


def _queue(cursor: Cursor, seat: Seat) -> Iterator[Waiting]:
    after = (-(2**31), 0)
    while rows := cursor.rows(
        f"""SELECT l.id, l.position, l.unit_id, l.origin = 'given',
                   COALESCE((SELECT a.state FROM studies_assignment a
                             WHERE a.enrolment_id = %s AND a.unit_id = l.unit_id AND a.purpose = 'work'), 'expired'),
                   q.id, q.taken < q.places
            FROM (SELECT * FROM studies_allotment WHERE share_id = %s AND (position, id) > (%s, %s)
                  ORDER BY position, id LIMIT {READ_AT_ONCE}) l
            LEFT JOIN studies_quota q ON q.unit_id = l.unit_id AND q.pool = %s
            ORDER BY l.position, l.id""",
        seat.id,
        seat.share,
        *after,
        seat.pool,
    ):
        yield from map(Waiting._make, rows)
        after = (rows[-1][1], rows[-1][0])
