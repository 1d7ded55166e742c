"""The judgments, people, time and cost to expect of a draft."""

from collections import Counter
from collections.abc import Mapping
from math import ceil
from typing import Annotated, NamedTuple

from django.core.cache import cache
from pydantic import Field
from typing_extensions import TypedDict

from planning.launch.queries import rounds_on_the_way
from planning.options import Rates
from planning.rates import Pace, Wage, find_pace, find_wage, reading_seconds, unit_reading_seconds
from studies.assignment.extras import checks_among
from studies.items.selection import select_items
from studies.models import Round
from studies.rounds.units import plan_units

QUESTION_SECONDS = 8
"""For each question of the questionnaire."""


class Size(NamedTuple):
    items: int
    units: int
    judgments: int
    people: int
    """The fewest who can fill every place."""
    reading: float
    """Seconds to read a unit."""


class Workload(TypedDict):
    items: int
    units: int
    judgments: int
    people: Annotated[int, Field(description="The fewest who can give them.")]
    units_each: int
    seconds_each: Annotated[
        float, Field(description="With the steps before the work, checks, repeats and breaks.")
    ]
    pace: Pace


class RoundWorkload(Workload):
    slug: str
    title: str


class Effort(Workload):
    """For the draft and the rounds that it leads on to. `items` and `pace` are the draft's own."""

    seconds: float
    cents: int
    """The cost without a platform's fees: the larger of the next two."""
    time_cents: int
    """That time at the hourly rate."""
    rewards_cents: int | None
    """The study's reward for each of those people."""
    wage: Wage
    rounds: list[RoundWorkload]


def measure_size(round: Round) -> Size:
    """From the plan that opening would build. A large design takes seconds, so it is remembered."""
    key = f"size/{round.join_code}/{round.version}/{round.study.item_count}/{round.study.removed_count}"
    if (size := cache.get(key)) is None:
        cache.set(key, size := _size(round), 3600)
    return size


def estimate_effort(round: Round, rates: Rates, sizes: Mapping[str, Size]) -> Effort:
    """For a draft that would open, with the rounds that it leads on to. Nobody drops out, skips or is excluded.

    One person goes through all of them, reads the study's own steps once, and gets one reward.
    """
    plan, wage = round.study.spec, find_wage(round, rates)
    parts = [_part(one, sizes[one.slug], rates) for one in rounds_on_the_way(round)]
    people = max(part["people"] for part in parts)
    steps = reading_seconds(plan.warning, plan.consent.text if plan.consent else "", plan.debriefing)
    steps += len(plan.questionnaire) * QUESTION_SECONDS
    seconds = steps * people + sum(part["seconds_each"] * part["people"] for part in parts)
    pay = plan.recruitment.pay
    return {
        "items": parts[0]["items"],
        "units": sum(part["units"] for part in parts),
        "judgments": sum(part["judgments"] for part in parts),
        "people": people,
        "units_each": sum(part["units_each"] for part in parts),
        "seconds_each": steps + sum(part["seconds_each"] for part in parts),
        "seconds": seconds,
        "cents": wage.cost(seconds, people),
        "time_cents": wage.cents(seconds),
        "rewards_cents": pay.reward_cents * people if pay else None,
        "pace": parts[0]["pace"],
        "wage": wage,
        "rounds": parts,
    }


def _part(round: Round, size: Size, rates: Rates) -> RoundWorkload:
    spec = round.spec
    pace = find_pace(round, size.reading, rates)
    budgets = (
        spec.closing.judgments if spec.closing else None,
        spec.adaptive.budget if spec.adaptive else None,
    )
    judgments, people = min([size.judgments, *filter(None, budgets)]), size.people
    if judgments < size.judgments:
        fewest = spec.judgments_per_unit if spec.adaptive else 1
        people = min(people, max(fewest, ceil(judgments / (spec.max_per_participant or 1))))
    people = max(1, people)
    each = judgments / people
    screens = each * (1 + spec.repeats) + sum(checks_among(spec.checks, ceil(each)))
    instructions = max([spec.instructions, *(arm.instructions for arm in spec.conditions)], key=len)
    seconds = (
        (screens + len(spec.exercises)) * pace.seconds
        + reading_seconds(instructions, *(example.explanation for example in spec.training))
        + (max(0, ceil(screens / spec.blocks.size) - 1) * spec.blocks.break_seconds if spec.blocks else 0)
    )
    return {
        "slug": round.slug,
        "title": round.title,
        "items": size.items,
        "units": size.units,
        "judgments": judgments,
        "people": people,
        "units_each": ceil(each),
        "seconds_each": seconds,
        "pace": pace,
    }


def _size(round: Round) -> Size:
    units, shown, places, deepest = 0, 0, Counter[str](), Counter[str]()
    for keys, pools in plan_units(round, 0, round.study.item_count):
        units, shown = units + 1, shown + len(keys)
        for pool, count in pools.items():
            places[pool] += count
            deepest[pool] = max(deepest[pool], count)
    cap = round.spec.max_per_participant
    people = sum(max(deepest[pool], ceil(count / cap) if cap else 1) for pool, count in places.items())
    items = select_items(round)
    return Size(len(items), units, places.total(), people, unit_reading_seconds(items, shown / max(units, 1)))
