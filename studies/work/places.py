"""Taking and giving back places. Every change to how many are taken is made here."""

from collections.abc import Iterable, Sequence

from django.db.models import F

from studies.models import Quota, Round
from studies.work.ledger import Ledger, marks
from studies.work.seats import Seat


def take_free_places(
    ledger: Ledger, seat: Seat, start: int, stop: int, most: int, *, wait: bool = False
) -> list[tuple[int, int]]:
    """Take a place on up to `most` units, from position `start` up to `stop`, that are new to this person.

    Returns (unit id, position) for each. Without `wait`, rows that others have locked are passed over.
    """
    found = _new_to(ledger, seat, "q.taken < q.places", start, stop, most, wait)
    _count(ledger, [quota for quota, _, _ in found], 1)
    return [(unit, position) for _, unit, position in found]


def take_reserve(ledger: Ledger, seat: Seat, start: int, stop: int, *, wait: bool) -> list[tuple[int, int]]:
    """Open one place of an adaptive round's reserve, and take it."""
    found = _new_to(ledger, seat, "q.reserve > 0", start, stop, 1, wait)
    for quota, _, _ in found:
        ledger.run(
            "UPDATE studies_quota SET reserve = reserve - 1, places = places + 1, taken = taken + 1 WHERE id = %s",
            quota,
        )
    return [(unit, position) for _, unit, position in found]


def _new_to(
    ledger: Ledger, seat: Seat, indexed: str, start: int, stop: int, most: int, wait: bool
) -> list[tuple[int, ...]]:
    # Written as a scalar subquery, the test stays one index probe per candidate whatever the planner believes.
    return ledger.rows(
        f"""SELECT q.id, q.unit_id, q.position FROM studies_quota q
            WHERE q.round_id = %s AND q.pool = %s AND {indexed}
              AND q.position >= %s AND q.position < %s
              AND COALESCE((SELECT a.state FROM studies_assignment a
                            WHERE a.enrolment_id = %s AND a.unit_id = q.unit_id AND a.purpose = 'work'),
                           'expired') = 'expired'
            ORDER BY q.position LIMIT %s {ledger.lock("q", wait=wait)}""",
        seat.round_id,
        seat.pool,
        start,
        stop,
        seat.id,
        most,
    )


def take_place(ledger: Ledger, seat: Seat, unit_id: int) -> bool:
    """Take a free place on this unit, or else one of its reserve."""
    opened = "CASE WHEN taken < places THEN 0 ELSE 1 END"
    return bool(
        ledger.run(
            f"""UPDATE studies_quota SET taken = taken + 1, places = places + {opened}, reserve = reserve - {opened}
                WHERE unit_id = %s AND pool = %s AND taken < places + reserve""",
            unit_id,
            seat.pool,
        )
    )


def give_back_place(ledger: Ledger, seat: Seat, unit_id: int) -> None:
    ledger.run(
        "UPDATE studies_quota SET taken = taken - 1 WHERE unit_id = %s AND pool = %s", unit_id, seat.pool
    )


def give_back_places(ledger: Ledger, seat: Seat, states: Sequence[str]) -> list[int]:
    """Free the places of all of this person's assignments in these states. Returns their positions, in order."""
    held = ledger.rows(
        f"""SELECT q.id, q.position FROM studies_assignment a
            JOIN studies_quota q ON q.unit_id = a.unit_id AND q.pool = %s
            WHERE a.enrolment_id = %s AND a.state IN ({marks(states)}) AND a.purpose = 'work' AND NOT a.surplus
            ORDER BY q.position {ledger.lock("q")}""",
        seat.pool,
        seat.id,
        *states,
    )
    _count(ledger, [quota for quota, _ in held], -1)
    return [position for _, position in held]


def add_places(round: Round, item_keys: Iterable[str]) -> int:
    """Ask one more person about each of these items, unless a place is free already. Returns how many were added."""
    wanted = set(item_keys)
    full = round.quotas.filter(taken=F("places")).exclude(
        unit__in=round.quotas.filter(taken__lt=F("places")).values("unit")
    )
    # Where a unit has several pools, the one with the fewest places grows.
    rows = (
        full.order_by("position", "-places", "pool").values_list("unit__items", "unit", "id").iterator(5000)
    )
    quotas = {unit: quota for keys, unit, quota in rows if wanted.issuperset(keys)}
    return sum(
        Quota.objects.filter(id=quota, taken=F("places")).update(places=F("places") + 1)
        for quota in quotas.values()
    )


def _count(ledger: Ledger, quotas: list[int], step: int) -> None:
    for start in range(0, len(quotas), 500):
        batch = quotas[start : start + 500]
        ledger.run(f"UPDATE studies_quota SET taken = taken + %s WHERE id IN ({marks(batch)})", step, *batch)
