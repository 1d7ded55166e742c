"""Handing out units, and taking them back from people who have left."""

import json
import time
from random import Random
from typing import NamedTuple

from studies.kinds import kinds
from studies.work.ledger import Ledger, open_ledger, read
from studies.work.places import give_back_places, take_free_places
from studies.work.seats import Seat, lock_seats, save_seat

HELD = 5
"""Units that a participant holds at a time, so that the next is there before the last is confirmed."""


class Lease(NamedTuple):
    assignment: int
    items: list[str]
    thread: list[str]


def top_up(ledger: Ledger, seat: Seat, *, wait: bool = False) -> list[Lease]:
    """Claim units until the person holds enough, renew their leases, and return all of them, oldest first."""
    held = _held(ledger, seat)
    wanted = min(HELD, allowance(seat) - seat.done) - len(held)
    if wanted > 0 and _claim(ledger, seat, wanted, wait):
        held = _held(ledger, seat)
    seat.leased_until = time.time() + seat.spec.lease_seconds if held else None
    return held


def allowance(seat: Seat) -> int:
    """The most units that this person can be asked about."""
    return min(seat.unit_count, seat.spec.max_per_participant or seat.unit_count)


def others_hold_places(ledger: Ledger, seat: Seat) -> bool:
    """Whether a lease that runs out could still bring this person work."""
    return seat.done < allowance(seat) and bool(
        ledger.rows(
            """SELECT 1 FROM studies_enrolment e
               JOIN studies_assignment a ON a.enrolment_id = e.id AND a.state = 'leased'
               WHERE e.leased_until IS NOT NULL AND e.round_id = %s AND e.pool = %s
                 AND COALESCE((SELECT mine.state FROM studies_assignment mine
                               WHERE mine.enrolment_id = %s AND mine.unit_id = a.unit_id), 'expired') = 'expired'
               LIMIT 1""",
            seat.round_id,
            seat.pool,
            seat.id,
        )
    )


def end_leases(ledger: Ledger, seat: Seat, *, with_answers: bool = False) -> None:
    """Offer what this person holds to everyone, themselves included if they come back.

    `with_answers` frees the places of their answers too, in the same ordered pass over the quotas.
    """
    freed = give_back_places(ledger, seat, ["leased", "answered"] if with_answers else ["leased"])
    ledger.run(
        "UPDATE studies_assignment SET state = 'expired' WHERE enrolment_id = %s AND state = 'leased'",
        seat.id,
    )
    seat.cursor = min([seat.cursor, *freed])
    seat.leased_until = None
    save_seat(ledger, seat)


def expire_leases(sparing: str = "", most: int = 50) -> None:
    """End the leases of silent participants, except those of the one with this digest, who has just spoken."""
    overdue = read(
        """SELECT p.digest FROM studies_enrolment e JOIN studies_participant p ON p.id = e.participant_id
           WHERE e.leased_until < %s AND p.digest <> %s LIMIT %s""",
        [time.time(), sparing, most],
    )
    for (digest,) in overdue:
        with open_ledger() as ledger:
            for seat in lock_seats(ledger, digest, or_none=True):
                if seat.leased_until is not None and seat.leased_until < time.time():
                    end_leases(ledger, seat)


def _held(ledger: Ledger, seat: Seat) -> list[Lease]:
    rows = ledger.rows(
        """SELECT a.id, u.items, u.thread FROM studies_assignment a JOIN studies_unit u ON u.id = a.unit_id
           WHERE a.enrolment_id = %s AND a.state = 'leased' ORDER BY a.id""",
        seat.id,
    )
    return [Lease(assignment, json.loads(items), json.loads(thread)) for assignment, items, thread in rows]


def _claim(ledger: Ledger, seat: Seat, wanted: int, wait: bool) -> int:
    if wait:
        return _lease(ledger, seat, take_free_places(ledger, seat, 0, seat.unit_count, wanted, wait=True))
    if (seat.spec.order or kinds()[seat.spec.kind].order) == "listed":
        return _claim_from(ledger, seat, seat.cursor, wanted)
    rng = Random(f"{seat.seed}|{seat.id}|{seat.done}|{wanted}")
    claimed = 0
    while claimed < wanted and _claim_from(ledger, seat, rng.randrange(seat.unit_count), 1):
        claimed += 1
    return claimed


def _claim_from(ledger: Ledger, seat: Seat, start: int, wanted: int) -> int:
    """Search on from `start`, so that nobody passes again over all they have answered; then wrap around."""
    units = take_free_places(ledger, seat, start, seat.unit_count, wanted)
    if len(units) < wanted and start > 0:
        units += take_free_places(ledger, seat, 0, start, wanted - len(units))
    return _lease(ledger, seat, units)


def _lease(ledger: Ledger, seat: Seat, units: list[tuple[int, int]]) -> int:
    for unit, position in units:
        # A lease that ran out is revived, so the person still has the unit only once.
        ledger.run(
            """INSERT INTO studies_assignment (enrolment_id, unit_id, state, surplus) VALUES (%s, %s, 'leased', false)
               ON CONFLICT (enrolment_id, unit_id) DO UPDATE SET state = 'leased'""",
            seat.id,
            unit,
        )
        seat.cursor = position + 1
    return len(units)
