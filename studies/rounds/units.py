"""Building a round's units and their places."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from random import Random
from typing import Any

from studies.assignment.budgets import budget_of, replans_units, step_places
from studies.assignment.order import shuffled_positions
from studies.assignment.pools import Pool, places_by_stratum
from studies.assignment.removal import cut_removed_meanwhile
from studies.checks.disguise import Disguise
from studies.checks.units import Place, known_unit
from studies.db.batches import batches
from studies.db.bulk import MANY, insert_rows, refresh_statistics
from studies.db.cursor import write_cursor
from studies.items.selection import reply_parents, select_items, thread_above
from studies.jobs import Progress, round_of
from studies.models import Item, Job, Quota, Round, Unit
from studies.samples.drawing import draw_sample
from studies.screens.context import has_context
from studies.signals import places_added

Planned = tuple[list[str], dict[str, int]]
"""A unit's item keys, and its places by pool."""


def build_units(job: Job, progress: Progress) -> dict[str, Any]:
    """Write the units for the job's range of items. The plan is seeded, so a second run carries on the first."""
    round = round_of(job)
    first, start, stop = (job.arguments[name] for name in ("first_unit", "start", "stop"))
    planned_at = round.version
    if (draw := job.arguments.get("draw")) is not None and round.spec.sample:
        draw_sample(round, round.spec.sample, draw, job.arguments["more"], stop, lambda done: progress(0))
    if first == 0:
        Unit.objects.bulk_create(check_units(round), ignore_conflicts=True)
    plan, make_unit = list(plan_units(round, start, stop, draw)), unit_maker(round)
    depths = budget_of(round, len(plan))
    starts, steps = (depths.start(len(plan)), step_places(round.spec)) if depths else ([], {})
    slots: Sequence[int] = range(first, first + len(plan))
    if round.shuffled:
        slots = shuffled_positions(
            (places for _, places in plan), first, Random(f"{round.seed}|{start}|order")
        )
    for batch in batches(islice(enumerate(plan, first), round.unit_count - first, None), 1000):
        units, quotas = [], []
        for index, (position, (keys, places)) in enumerate(batch):
            unit, round.unit_count = make_unit(keys), position + 1
            own_items = unit.own_items and json.dumps(unit.own_items)
            units.append((position, json.dumps(keys), json.dumps(unit.thread), own_items))
            for pool, count in places.items():
                held = [depth * steps[pool] for depth in starts[position]] if starts else [count, 0]
                quotas.append((index, (position, pool, *held)))
        with write_cursor() as cursor:
            locked = Round.objects.select_for_update(no_key=True)
            round.refresh_from_db(fields=["pools", "units_removed", "version"], from_queryset=locked)
            for position, pool in ((at, pool) for at, (_, places) in batch for pool in places):
                begin, _, size = round.pools.get(pool, (position, 0, 0))
                round.pools[pool] = (begin, position + 1, size + 1)
            ids = insert_rows(
                cursor, Unit, ["position", "items", "thread", "own_items"], units, round=round.pk
            )
            rows = [(ids[index], slots[position - first], *rest) for index, (position, *rest) in quotas]
            insert_rows(
                cursor, Quota, ["unit", "position", "pool", "places", "reserve"], rows, round=round.pk
            )
            if round.version != planned_at:
                cut_removed_meanwhile(round, ids, job.created)
            round.save(update_fields=["unit_count", "pools", "units_removed"])
        progress((round.unit_count - first) / len(plan))
    if len(plan) >= MANY:
        refresh_statistics(Item, Unit, Quota)
    Round.objects.filter(pk=round.pk, items_seen=stop).update(building=False)
    places_added.send(Round, round=round)
    return {"units": len(plan)}


def unit_maker(round: Round) -> Callable[[list[str]], Unit]:
    """Makes unsaved units from item keys."""
    parents = reply_parents(round.study) if round.kind.shows_thread else {}
    own = {item["id"]: item for item in round.kind.own_items(round.spec.settings)}

    def make_unit(keys: list[str]) -> Unit:
        if own:
            return Unit(round=round, items=keys, own_items=[own[key] for key in keys])
        return Unit(round=round, items=keys, thread=thread_above(keys[0], parents))

    return make_unit


def check_units(round: Round) -> list[Unit]:
    """The round's hidden checks, unsaved. Refuses one that could not be judged."""
    if round.spec.checks is None:
        return []
    units, make_unit, disguise = [], unit_maker(round), None
    if any(check.texts for check in round.spec.checks.units):
        disguise = Disguise(
            select_items(round),
            lambda keys: round.study.items_with(keys).values_list("key", flat=True),
            borrows=has_context(round),
        )
    for number, check in enumerate(round.spec.checks.units, 1):
        items, expected = known_unit(round, Place("checks.units", number), disguise)
        keys = [item["id"] for item in items]
        unit = make_unit(keys) if check.items else Unit(round=round, items=keys, own_items=items)
        unit.position, unit.expected = -number, expected
        units.append(unit)
    return units


def known_units(round: Round) -> set[frozenset[str]]:
    """The units of checks and training, which are left out of the work."""
    return {frozenset(example.items) for example in round.spec.examples}


def plan_units(round: Round, start: int, stop: int, draw: int | None = None) -> Iterator[Planned]:
    spec, rng = round.spec, Random(f"{round.seed}|{start}")
    # Conditions with the same items share their units.
    arms = defaultdict(list)
    for arm in spec.conditions:
        arms[json.dumps(arm.items, sort_keys=True)].append(arm.key)
    known = known_units(round)
    for narrowed, conditions in (arms or {"{}": [""]}).items():
        items = select_items(round, start, stop, json.loads(narrowed), draw)
        planned = round.kind.plan(spec.settings, items, rng)
        units = [keys for keys in planned if frozenset(keys) not in known]
        if replans_units(spec):
            steps = step_places(spec)
            yield from ((keys, steps) for keys in units[: len(planned) // sum(steps.values())])
            continue
        if spec.active_learning or spec.sample:
            rng.shuffle(units)
        single = set(rng.sample(range(len(units)), int(len(units) * (1 - spec.overlap) + 0.5)))
        places = [_places(round, conditions, number) for number in range(1, spec.lists + 1)]
        for index, keys in enumerate(units):
            full = places[index * spec.lists // len(units)]
            yield keys, dict.fromkeys(full, 1) if index in single else full


def _places(round: Round, conditions: list[str], list_number: int) -> dict[str, int]:
    return {
        str(Pool(condition, list_number, stratum)): count
        for condition in conditions
        for stratum, count in places_by_stratum(round.spec).items()
    }
