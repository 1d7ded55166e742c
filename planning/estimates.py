"""The judgments, people, time and cost to expect of a draft."""

from collections import Counter
from dataclasses import asdict
from math import ceil
from typing import NamedTuple

from django.core.cache import cache

from agreement.analysis import Json
from crowd.plan import plan_of
from planning.options import Rates
from planning.rates import find_pace, find_wage, reading_seconds, unit_reading_seconds
from studies.models import Round
from studies.selection import select_items
from studies.units import plan_units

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


def measure_size(round: Round) -> Size:
    """From the plan that opening would build. A large design takes seconds, so it is remembered."""
    key = f"size/{round.join_code}/{round.version}/{round.study.item_count}"
    if (size := cache.get(key)) is None:
        cache.set(key, size := _size(round), 3600)
    return size


def estimate_effort(round: Round, rates: Rates) -> Json:
    """For a draft that would open. Nobody is expected to drop out, skip or be excluded."""
    size, spec, plan = measure_size(round), round.spec, plan_of(round.study)
    pace, wage = find_pace(round, size.reading, rates), find_wage(round, rates)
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
    screens = each * (1 + spec.repeats) + (
        min(len(spec.checks.units), each * spec.checks.share) if spec.checks else 0
    )
    exercises = [*spec.training, *(spec.quiz.units if spec.quiz else ())]
    instructions = max([spec.instructions, *(arm.instructions for arm in spec.conditions)], key=len)
    read = [plan.warning, plan.consent.text if plan.consent else "", instructions, plan.debriefing]
    seconds = (
        (screens + len(exercises)) * pace.seconds
        + reading_seconds(*read, *(example.explanation for example in spec.training))
        + len(plan.questionnaire) * QUESTION_SECONDS
        + (max(0, ceil(screens / spec.blocks.size) - 1) * spec.blocks.break_seconds if spec.blocks else 0)
    )
    pay = plan.recruitment.pay
    return {
        "items": size.items,
        "units": size.units,
        "judgments": judgments,
        "people": people,
        "units_each": ceil(each),
        "seconds_each": seconds,
        "seconds": seconds * people,
        "cents": wage.cents(seconds * people),
        "rewards_cents": pay and pay.reward_cents * people,
        "pace": asdict(pace),
        "wage": asdict(wage),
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
