"""Taking and giving back places. A place that is given back goes to a surplus answer, if one fits it.

An answer's `surplus` is guarded by the lock on its quota, so the person who gave it need not be locked.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.db.models import F

from studies.assignment.seats import Seat
from studies.db.bulk import stream_rows
from studies.db.cursor import Cursor, marks, write_cursor
from studies.models import Assignment, Quota, Round

AT_ONCE = 500
_OPENED = "CASE WHEN taken < places THEN 0 ELSE 1 END"
TAKE = f"""UPDATE studies_quota SET taken = taken + 1, places = places + {_OPENED}, reserve = reserve - {_OPENED}
           WHERE id = %s AND taken < places + reserve"""
"""Takes a free place of one quota, or else one of its reserve."""
# Written as a scalar subquery, the test stays one index probe per candidate whatever the planner believes.
_NEW = """COALESCE((SELECT a.state FROM studies_assignment a
                    WHERE a.enrolment_id = %s AND a.unit_id = q.unit_id AND a.purpose = 'work'),
                   'expired') = 'expired'"""


class Claimed(NamedTuple):
    unit: int
    position: int
    surplus: bool = False
    """It comes without a place."""


def take_free_places(
    cursor: Cursor, seat: Seat, start: int, stop: int, most: int, *, wait: bool = False
) -> list[Claimed]:
    """Take a place on up to `most` units, from position `start` up to `stop`, that are new to this person.

    Without `wait`, rows that others have locked are passed over.
    """
    found = _new_to(cursor, seat, "q.taken < q.places", start, stop, most, wait)
    _count(cursor, [quota for quota, _, _ in found], 1)
    return [Claimed(unit, position) for _, unit, position in found]


def take_rest_of_list(
    cursor: Cursor, seat: Seat, start: int, stop: int, most: int, *, wait: bool = False
) -> list[Claimed]:
    """As `take_free_places`, but units without a free place are among them, since a list is done whole."""
    found = cursor.rows(
        f"""SELECT q.id, q.unit_id, q.position, q.taken < q.places
            FROM studies_unit u JOIN studies_quota q ON q.unit_id = u.id AND q.pool = %s
            WHERE u.round_id = %s AND u.position >= %s AND u.position < %s AND q.places > 0 AND {_NEW}
            ORDER BY u.position LIMIT %s {cursor.lock("q", wait=wait)}""",
        seat.pool,
        seat.round_id,
        start,
        stop,
        seat.id,
        most,
    )
    _count(cursor, [quota for quota, _, _, free in found if free], 1)
    return [Claimed(unit, position, not free) for _, unit, position, free in found]


def has_free_place(cursor: Cursor, seat: Seat) -> bool:
    """Whether this person could claim a unit. Nothing is taken or locked."""
    return any(
        cursor.rows(
            f"SELECT 1 FROM studies_quota q WHERE q.round_id = %s AND q.pool = %s AND {free} AND {_NEW} LIMIT 1",
            seat.round_id,
            seat.pool,
            seat.id,
        )
        for free in ("q.taken < q.places", "q.reserve > 0")
    )


def take_reserve(cursor: Cursor, seat: Seat, start: int, stop: int, *, wait: bool) -> list[Claimed]:
    """Open one place of an adaptive round's reserve, and take it."""
    found = _new_to(cursor, seat, "q.reserve > 0", start, stop, 1, wait)
    for quota, _, _ in found:
        cursor.run(
            "UPDATE studies_quota SET reserve = reserve - 1, places = places + 1, taken = taken + 1 WHERE id = %s",
            quota,
        )
    return [Claimed(unit, position) for _, unit, position in found]


def _new_to(
    cursor: Cursor, seat: Seat, indexed: str, start: int, stop: int, most: int, wait: bool
) -> list[tuple[int, ...]]:
    return cursor.rows(
        f"""SELECT q.id, q.unit_id, q.position FROM studies_quota q
            WHERE q.round_id = %s AND q.pool = %s AND {indexed}
              AND q.position >= %s AND q.position < %s AND {_NEW}
            ORDER BY q.position LIMIT %s {cursor.lock("q", wait=wait)}""",
        seat.round_id,
        seat.pool,
        start,
        stop,
        seat.id,
        most,
    )


def lock_quota(cursor: Cursor, seat: Seat, unit_id: int) -> list[int]:
    """This person's quota on the unit, if it has one. Whoever is freeing a place there is waited for."""
    sql = f"SELECT q.id FROM studies_quota q WHERE q.unit_id = %s AND q.pool = %s {cursor.lock('q')}"
    return [quota for (quota,) in cursor.rows(sql, unit_id, seat.pool)]


def take_place(cursor: Cursor, seat: Seat, unit_id: int) -> bool:
    """Take a free place on this unit, or else one of its reserve."""
    return any(cursor.run(TAKE, quota) for quota in lock_quota(cursor, seat, unit_id))


def give_back_place(cursor: Cursor, seat: Seat, unit_id: int) -> None:
    _free(cursor, seat, lock_quota(cursor, seat, unit_id))


def give_back_leases(cursor: Cursor, seat: Seat, assignments: Sequence[int]) -> None:
    """Free the places of these leases, which the caller then ends."""
    held = _lock_held(cursor, seat, f"a.id IN ({marks(assignments)})", *assignments)
    _free(cursor, seat, [quota for quota, _, _ in held])
    seat.cursor = min([seat.cursor, *(position for _, position, _ in held)])


def give_back_places(cursor: Cursor, seat: Seat, states: Sequence[str]) -> None:
    """Free the places of all of this person's assignments in these states. The caller saves the seat."""
    held = _lock_held(cursor, seat, f"a.state IN ({marks(states)})", *states)
    surplus = _surplus_of(cursor, seat, states) if held else set()
    _free(cursor, seat, [quota for quota, _, assignment in held if assignment not in surplus])
    seat.cursor = min([seat.cursor, *(position for _, position, _ in held)])


def retake_places(cursor: Cursor, seat: Seat) -> None:
    """For the answers of someone who counts again. Those that find no place become surplus."""
    held = _lock_held(cursor, seat, "a.state = 'answered'")
    surplus = _surplus_of(cursor, seat, ["answered"])
    for quota, _, assignment in held:
        if assignment not in surplus and not cursor.run(TAKE, quota):
            cursor.run("UPDATE studies_assignment SET surplus = true WHERE id = %s", assignment)
    admit_surplus(cursor, [quota for quota, _, assignment in held if assignment in surplus])


def add_places(round: Round, item_keys: Iterable[str]) -> int:
    """Ask one more person about each of these items, unless a place is free already. Returns how many were added."""
    wanted = set(item_keys)
    full = round.quotas.filter(taken=F("places")).exclude(
        unit__in=round.quotas.filter(taken__lt=F("places")).values("unit")
    )
    # Where a unit has several pools, the one with the fewest places grows.
    rows = stream_rows(full.order_by("position", "-places", "pool"), "unit__items", "unit", "id")
    quotas = {unit: quota for keys, unit, quota in rows if wanted.issuperset(keys)}
    added = sum(
        Quota.objects.filter(id=quota, taken=F("places")).update(places=F("places") + 1)
        for quota in quotas.values()
    )
    admit_all_surplus(round)
    return added


def _lock_held(cursor: Cursor, seat: Seat, which: str, *parameters: object) -> list[tuple[int, ...]]:
    """The quota, its position and the assignment, for those of this person's assignments, locked in order."""
    return cursor.rows(
        f"""SELECT q.id, q.position, a.id FROM studies_assignment a
            JOIN studies_quota q ON q.unit_id = a.unit_id AND q.pool = %s
            WHERE a.enrolment_id = %s AND a.purpose = 'work' AND {which}
            ORDER BY q.position {cursor.lock("q")}""",
        seat.pool,
        seat.id,
        *parameters,
    )


def _surplus_of(cursor: Cursor, seat: Seat, states: Sequence[str]) -> set[int]:
    """Read once their quotas are locked, since until then any of these may be given a place."""
    sql = f"SELECT id FROM studies_assignment WHERE enrolment_id = %s AND state IN ({marks(states)}) AND surplus"
    return {assignment for (assignment,) in cursor.rows(sql, seat.id, *states)}


def _free(cursor: Cursor, seat: Seat, quotas: list[int]) -> None:
    _count(cursor, quotas, -1)
    seat.changes += admit_surplus(cursor, quotas)


def _count(cursor: Cursor, quotas: list[int], step: int) -> None:
    for start in range(0, len(quotas), 500):
        batch = quotas[start : start + 500]
        cursor.run(f"UPDATE studies_quota SET taken = taken + %s WHERE id IN ({marks(batch)})", step, *batch)


def admit_surplus(cursor: Cursor, quotas: Sequence[int]) -> int:
    """Fill the free places of these locked quotas, oldest answer first. Returns how many answers now count.

    What arrived after its round had closed stays out until the round opens again.
    """
    admitted = 0
    for start in range(0, len(quotas), AT_ONCE):
        batch = quotas[start : start + AT_ONCE]
        for quota, assignment in cursor.rows(
            f"""SELECT q.id, a.id FROM studies_quota q
                JOIN studies_assignment a ON a.unit_id = q.unit_id AND a.surplus AND a.state = 'answered'
                JOIN studies_enrolment e ON e.id = a.enrolment_id AND e.pool = q.pool
                JOIN studies_participant p ON p.id = e.participant_id AND p.exclusion = ''
                JOIN studies_round r ON r.id = q.round_id
                JOIN studies_answer said ON said.assignment_id = a.id AND said.revision = a.revision
                WHERE q.id IN ({marks(batch)}) AND q.taken < q.places + q.reserve
                  AND (r.closed IS NULL OR said.created <= r.closed)
                ORDER BY said.id""",
            *batch,
        ):
            if cursor.run(TAKE, quota):
                admitted += cursor.run(
                    "UPDATE studies_assignment SET surplus = false WHERE id = %s", assignment
                )
    return admitted


def admit_surplus_on(cursor: Cursor, round: Round, units: Sequence[int]) -> None:
    """After a change of places that no participant made. It locks the quotas of these units."""
    if not units:
        return
    locked = cursor.rows(
        f"""SELECT q.id FROM studies_quota q WHERE q.unit_id IN ({marks(units)})
            ORDER BY q.position, q.id {cursor.lock("q")}""",
        *units,
    )
    if admit_surplus(cursor, [quota for (quota,) in locked]):
        # No enrolment is locked whose count of changes could grow, so the version makes reports stale.
        cursor.run("UPDATE studies_round SET version = version + 1 WHERE id = %s", round.pk)


def admit_all_surplus(round: Round) -> None:
    """Wherever the round has a free place, in short transactions."""
    surplus = Assignment.objects.filter(surplus=True, state=Assignment.State.ANSWERED, unit__round=round)
    units = sorted(set(surplus.values_list("unit", flat=True)))
    for start in range(0, len(units), AT_ONCE):
        with write_cursor() as cursor:
            admit_surplus_on(cursor, round, units[start : start + AT_ONCE])
