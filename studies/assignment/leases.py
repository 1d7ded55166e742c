"""Handing out units, and taking them back from people who have left."""

import time
from math import inf
from random import Random

from pydantic_core import from_json

from studies.assignment import extras, places
from studies.assignment.allotments import has_allotted, take_allotted
from studies.assignment.order import STRIDE
from studies.assignment.recoding import recoding_leases
from studies.assignment.seats import Seat, lock_seats, save_seat
from studies.assignment.suggestions import settle_suggestions
from studies.db.cursor import Cursor, read, write_cursor
from studies.screens.presenting import Lease

HELD = 5
"""Units that a participant holds at a time, so that the next is there before the last is confirmed."""
HELD_WHEN_ADAPTIVE = 2
"""Fewer, because what is held was ordered without knowing the answers that are on their way."""


def top_up(cursor: Cursor, seat: Seat, *, wait: bool = False) -> list[Lease]:
    """Claim units until the person holds enough, renew their leases, and return all of them, oldest first.

    Answers that were sent back for recoding come before them.
    """
    [(count,)] = cursor.rows(
        "SELECT COUNT(*) FROM studies_assignment WHERE enrolment_id = %s AND state = 'leased'", seat.id
    )
    most = HELD_WHEN_ADAPTIVE if seat.spec.adaptive else HELD
    _fill(cursor, seat, seat.done + count, int(min(most, block_end(seat) - seat.done)) - count, wait)
    held = _held(cursor, seat)
    if held:
        spec = seat.spec
        seat.leased_until, seat.finished, seat.waiting_since = time.time() + spec.lease_seconds, None, None
        if spec.suggests:
            shown = settle_suggestions(cursor, seat)
            held = [lease._replace(suggestion=shown[lease.assignment]) for lease in held]
    if sent_back := recoding_leases(cursor, seat, HELD):
        # Someone who has finished stays so, since their pay may rest on it.
        seat.waiting_since = None
    return sent_back + held


def block_end(seat: Seat) -> float:
    """After how many screens the person's next break begins."""
    return (seat.breaks + 1) * seat.spec.blocks.size if seat.spec.blocks else inf


def screens_in_all(seat: Seat) -> int:
    """The most that this person can be shown, checks and repeats included."""
    return seat.expected + extras.planned_checks(seat) + extras.planned_repeats(seat)


def has_work_ahead(cursor: Cursor, seat: Seat) -> bool:
    """Whether this person holds a screen, or would be handed one. Nothing is claimed."""
    ordinary = seat.allowance - seat.room
    return (
        bool(_held(cursor, seat) or recoding_leases(cursor, seat, 1))
        or ordinary >= min(extras.next_check(seat), extras.next_repeat(seat))
        or (seat.room > 0 and (seat.building or _could_claim(cursor, seat)))
    )


def end_leases(cursor: Cursor, seat: Seat, *, with_answers: bool = False) -> None:
    """Offer what this person holds to everyone, themselves included if they come back.

    `with_answers` frees the places of their answers too, in the same ordered pass over the quotas.
    Checks and repeats take no place, so they stay with the person.
    """
    places.give_back_places(cursor, seat, ["leased", "answered"] if with_answers else ["leased"])
    cursor.run(
        """UPDATE studies_assignment SET state = 'expired', surplus = false
           WHERE enrolment_id = %s AND state = 'leased' AND purpose = 'work'""",
        seat.id,
    )
    seat.leased_until = None
    save_seat(cursor, seat)


def expire_leases(sparing: str = "", most: int = 50) -> None:
    """End the leases of silent participants, except those of the one with this digest, who has just spoken."""
    overdue = read(
        """SELECT p.digest FROM studies_enrolment e JOIN studies_participant p ON p.id = e.participant_id
           WHERE e.leased_until < %s AND p.digest <> %s LIMIT %s""",
        [time.time(), sparing, most],
    )
    for (digest,) in overdue:
        with write_cursor() as cursor:
            for seat in lock_seats(cursor, digest, or_none=True):
                if seat.leased_until is not None and seat.leased_until < time.time():
                    end_leases(cursor, seat)


def _could_claim(cursor: Cursor, seat: Seat) -> bool:
    if has_allotted(cursor, seat):
        return True
    return not seat.bound and (_is_on_a_list(cursor, seat) or places.has_free_place(cursor, seat))


def _held(cursor: Cursor, seat: Seat) -> list[Lease]:
    rows = cursor.rows(
        """SELECT a.id, u.items, u.thread, u.own_items
           FROM studies_assignment a JOIN studies_unit u ON u.id = a.unit_id
           WHERE a.enrolment_id = %s AND a.state = 'leased' ORDER BY a.id""",
        seat.id,
    )
    return [
        Lease(assignment, from_json(items), from_json(thread), own and from_json(own))
        for assignment, items, thread, own in rows
    ]


def _fill(cursor: Cursor, seat: Seat, shown: int, wanted: int, wait: bool) -> None:
    """Add up to `wanted` screens after the `shown` ones: ordinary units, and extras as they fall due."""
    added = 0
    while added < wanted:
        ordinary = shown + added - seat.checks - seat.repeats
        check, repeat = extras.next_check(seat), extras.next_repeat(seat)
        if ordinary >= check:
            extras.lease_check(cursor, seat)
            added += 1
        elif ordinary >= repeat and extras.lease_repeat(cursor, seat):
            added += 1
        else:
            until = min(seat.allowance, check, repeat if repeat > ordinary else inf)
            most = int(min(wanted - added, until - ordinary))
            claimed = _claim(cursor, seat, shown + added, most, wait) if most > 0 else 0
            added += claimed
            dry = claimed < most or not claimed
            if dry and ordinary + claimed and extras.owes_attention_check(seat):
                extras.lease_check(cursor, seat)
                added += 1
            elif dry or wait:
                break


def _claim(cursor: Cursor, seat: Seat, shown: int, wanted: int, wait: bool) -> int:
    claimed = _lease(cursor, seat, take_allotted(cursor, seat, wanted, wait=wait)) if seat.share else 0
    if seat.bound or claimed == wanted or (wait and claimed):
        return claimed
    claimed += _claim_free(cursor, seat, shown + claimed, wanted - claimed, wait)
    if claimed == wanted or not seat.spec.adaptive or (wait and claimed):
        return claimed
    start, stop, _ = seat.stretch
    for screen in range(shown + claimed, shown + wanted):
        # Locks are waited for only in the order of the positions.
        at = start if wait else Random(f"{seat.seed}|{seat.id}|{screen}").randrange(start, stop)
        units = places.take_reserve(cursor, seat, at, stop, wait=wait)
        units = units or places.take_reserve(cursor, seat, start, at, wait=False)
        if wait:
            # A planner may have opened the reserve between the two searches.
            return _lease(cursor, seat, units or places.take_free_places(cursor, seat, start, stop, 1))
        if not _lease(cursor, seat, units):
            break
        claimed += 1
    return claimed


def _claim_free(cursor: Cursor, seat: Seat, shown: int, wanted: int, wait: bool) -> int:
    start, stop, _ = seat.stretch
    whole = _is_on_a_list(cursor, seat) or (seat.spec.lists > 1 and places.has_free_place(cursor, seat))
    take = places.take_rest_of_list if whole else places.take_free_places
    if wait:
        return _lease(cursor, seat, take(cursor, seat, start, stop, wanted, wait=True))

    def claim_from(position: int, most: int) -> int:
        """Search on from a position, so that nobody passes again over all they have answered; then wrap around."""
        claimed = _lease(cursor, seat, take(cursor, seat, position, stop, most))
        if claimed < most and position > start:
            claimed += _lease(cursor, seat, take(cursor, seat, start, position, most - claimed))
        return claimed

    if (order := seat.order) == "listed":
        return claim_from(seat.cursor, wanted)
    rng = Random(f"{seat.seed}|{seat.id}|{shown}")
    for claimed in range(wanted):
        at = (
            max(start, seat.cursor) + rng.randrange(STRIDE)
            if order == "mixed"
            else rng.randrange(start, stop)
        )
        if not claim_from(at, 1):
            return claimed
    return wanted


def _is_on_a_list(cursor: Cursor, seat: Seat) -> bool:
    """Whoever has begun a list does all of it, though they may have come to replace someone who did a part."""
    return seat.spec.lists > 1 and bool(seat.done or _held(cursor, seat))


def _lease(cursor: Cursor, seat: Seat, units: list[places.Claimed]) -> int:
    for unit, position, surplus in units:
        # A lease that ran out is revived, so the person still has the unit only once.
        cursor.run(
            """INSERT INTO studies_assignment (enrolment_id, unit_id, purpose, state, surplus)
               VALUES (%s, %s, 'work', 'leased', %s)
               ON CONFLICT (enrolment_id, unit_id, purpose)
               DO UPDATE SET state = 'leased', surplus = excluded.surplus""",
            seat.id,
            unit,
            surplus,
        )
        seat.cursor = position + 1
    return len(units)
