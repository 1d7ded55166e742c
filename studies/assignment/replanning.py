"""Changing the work that nobody has claimed yet, while people go on claiming.

Rows that somebody else has locked are passed over, so a planner never waits for an annotator.
"""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import ceil
from typing import NamedTuple

from studies.assignment.places import admit_surplus_on
from studies.assignment.totals import total_places
from studies.db.cursor import Cursor, marks, write_cursor
from studies.models import Round

REPLACED_AT_ONCE = 250
MOVED_AT_ONCE = 400


class UnitPlaces(NamedTuple):
    """In steps: how many of a unit's places can be claimed, and how many it has with its reserve."""

    unit: int
    open: int
    most: int


def replace_units(round: Round, units: Sequence[tuple[int, list[str]]], pools: int) -> int:
    """Give these units other items, unless somebody has ever been handed them. Returns how many changed."""
    changed = 0
    for start in range(0, len(units), REPLACED_AT_ONCE):
        batch = dict(units[start : start + REPLACED_AT_ONCE])
        with write_cursor() as cursor:
            # Since the plan was made, one of its items may have been removed.
            sql = f"SELECT r.version FROM studies_round r WHERE r.id = %s {cursor.lock('r')}"
            if cursor.rows(sql, round.pk) != [(round.version,)]:
                break
            # Nobody can claim a unit whose quotas are locked, and the next statement sees all earlier claims.
            if not (locked := list(lock_quotas(cursor, list(batch), pools))):
                continue
            # One statement for all of them: row by row, a busy server's planner trails the crowd.
            changed += cursor.run(
                f"""UPDATE studies_unit SET items = CASE id {"WHEN %s THEN %s " * len(locked)} ELSE items END
                    WHERE id IN ({marks(locked)})
                      AND NOT EXISTS (SELECT 1 FROM studies_assignment a WHERE a.unit_id = studies_unit.id)""",
                *(part for unit in locked for part in (unit, json.dumps(batch[unit]))),
                *locked,
            )
    return changed


def move_places(
    round: Round,
    others: Sequence[UnitPlaces],
    growing: Sequence[UnitPlaces],
    steps: Mapping[str, int],
    budget: int | None,
) -> bool:
    """Set these depths, as far as taken places and the `budget` of steps allow. Returns whether all were set.

    Each transaction both frees and spends, or people who ask in between would find the round empty.
    """
    batches, whole = ceil((len(others) + len(growing)) / MOVED_AT_ONCE), True
    for batch in range(batches):
        with write_cursor() as cursor:
            whole &= _move(cursor, round, [*others[batch::batches], *growing[batch::batches]], steps, budget)
    return whole


def _move(
    cursor: Cursor, round: Round, depths: list[UnitPlaces], steps: Mapping[str, int], budget: int | None
) -> bool:
    spare, whole = 10**18, True
    if budget is not None:
        # Claims leave this sum as it is, and the lock keeps a second planner from spending the same steps.
        cursor.rows(f"SELECT r.id FROM studies_round r WHERE r.id = %s {cursor.lock('r')}", round.pk)
        places = total_places([round.pk])[round.pk]
        spare = budget - ceil((places.open + places.reserve) / sum(steps.values()))
    locked = lock_quotas(cursor, [depth.unit for depth in depths], len(steps))
    alike = defaultdict(list)
    for depth in depths:
        if not (quotas := locked.get(depth.unit)):
            whole = False
            continue
        begun = max(ceil(taken / steps[pool]) for pool, taken, _ in quotas)
        had = max(ceil(held / steps[pool]) for pool, _, held in quotas)
        most = max(begun, min(depth.most, had + spare))
        opened, spare = min(max(begun, depth.open), most), spare + had - most
        whole &= (opened, most) == (depth.open, depth.most)
        alike[opened, most].append(depth.unit)
    for (opened, most), units in alike.items():
        for pool, step in steps.items():
            cursor.run(
                f"""UPDATE studies_quota SET places = %s, reserve = %s
                    WHERE pool = %s AND unit_id IN ({marks(units)})""",
                opened * step,
                (most - opened) * step,
                pool,
                *units,
            )
    admit_surplus_on(cursor, round, [unit for units in alike.values() for unit in units])
    return whole


def lock_quotas(cursor: Cursor, units: list[int], pools: int) -> dict[int, list[tuple[str, int, int]]]:
    """For each unit whose quotas could all be locked: their pool, taken places, and places with reserve."""
    found = defaultdict(list)
    for unit, pool, taken, held in cursor.rows(
        f"""SELECT q.unit_id, q.pool, q.taken, q.places + q.reserve FROM studies_quota q
            WHERE q.unit_id IN ({marks(units)}) {cursor.lock("q", wait=False)}""",
        *units,
    ):
        found[unit].append((pool, taken, held))
    return {unit: quotas for unit, quotas in found.items() if len(quotas) == pools}
