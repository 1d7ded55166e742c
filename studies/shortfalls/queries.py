"""Whether a round can finish with the people who have joined it, and if not, why."""

import time
from collections import defaultdict
from dataclasses import dataclass
from math import ceil
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce
from django.template.defaultfilters import pluralize

from studies.attribute_names import AttributeNames
from studies.models import Assignment, Enrolment, Quota, Round
from studies.pools import Pool
from studies.work.doors import doors

State = Assignment.State


@dataclass
class Shortfall:
    group: str
    """The value of the quota's attribute. Empty in a round without a quota."""
    judgments: int = 0
    units: int = 0
    skipped: int = 0
    """Of those units, the ones that somebody skipped."""
    excluded: int = 0
    """Of those units, the ones that somebody answered who is now excluded."""
    people: int = 0
    """The fewest newcomers who could give the missing judgments."""
    text: str = ""


def find_shortfalls(round: Round) -> list[Shortfall]:
    """One for each quota group that is short."""
    shortfalls = []
    for group, pools in idle_pools(round).items():
        shortfall = Shortfall(group)
        for pool in pools:
            _add_pool(shortfall, round, pool)
        if shortfall.judgments:
            shortfall.text = _describe(shortfall, round)
            shortfalls.append(shortfall)
    return shortfalls


def idle_pools(round: Round) -> dict[str, list[str]]:
    """By quota group, the pools that have free places while nobody of the group is working.

    Until somebody has run out of work, a round has only just begun.
    """
    if not round.under_way or round.building or not round.enrolments.exclude(finished=None).exists():
        return {}
    working = round.enrolments.filter(leased_until__gt=time.time()).exclude(pool=None)
    busy = {Pool.parse(pool or "").stratum for pool in working.values_list("pool", flat=True).distinct()}
    idle = defaultdict(list)
    for pool in sorted(round.pools):
        if (group := Pool.parse(pool).stratum) not in busy and _free(round, pool).exists():
            idle[group].append(pool)
    return idle


def unfillable(round: Round, pool: str) -> QuerySet[Any]:
    """The pool's quotas with more free places than its people can still take. `gap` says how many more."""
    people, gap = _expected_back(round, pool), F("places") - F("taken")
    if count := people.count():
        seen = _work_on_the_unit().filter(enrolment__in=people, state__in=[State.ANSWERED, State.SKIPPED])
        times = seen.values("unit").annotate(times=Count("id")).values("times")
        gap = gap - Value(count) + Coalesce(Subquery(times), 0)
    return _free(round, pool).annotate(gap=gap).filter(gap__gt=0)


def _free(round: Round, pool: str) -> QuerySet[Quota]:
    return round.quotas.filter(pool=pool, taken__lt=F("places"))


def _work_on_the_unit() -> QuerySet[Assignment]:
    return Assignment.objects.filter(unit=OuterRef("unit"), purpose=Assignment.Purpose.WORK)


def _expected_back(round: Round, pool: str) -> QuerySet[Enrolment]:
    """A team's members come back for more. People who are paid for one visit do not."""
    if doors().pays(round.study):
        return Enrolment.objects.none()
    people = round.enrolments.filter(
        Q(done__gt=0) | Q(finished__isnull=False),
        pool=pool,
        participant__exclusion="",
        participant__simulated=False,
    )
    if most := round.spec.max_per_participant:
        return people.filter(done__lt=most + F("checks") + F("repeats"))
    return people


def _add_pool(shortfall: Shortfall, round: Round, pool: str) -> None:
    theirs = _work_on_the_unit().filter(enrolment__pool=pool)
    skipped = Exists(theirs.filter(state=State.SKIPPED))
    excluded = Exists(theirs.filter(state=State.ANSWERED).exclude(enrolment__participant__exclusion=""))
    quotas = unfillable(round, pool).annotate(skipped=skipped, excluded=excluded)
    missing, deepest = 0, 0
    for gap, was_skipped, was_excluded, units in quotas.values_list("gap", "skipped", "excluded").annotate(
        units=Count("id")
    ):
        missing, deepest = missing + gap * units, max(deepest, gap)
        shortfall.units += units
        shortfall.skipped += units * was_skipped
        shortfall.excluded += units * was_excluded
    shortfall.judgments += missing
    shortfall.people += max(deepest, ceil(missing / (round.spec.max_per_participant or max(missing, 1))))


def name_group(round: Round, group: str) -> str:
    """The subject of a sentence about a quota's group, or about a round that has no quota."""
    if not (round.spec.quota and group):
        return "The round"
    names, attribute = AttributeNames(round.study), round.spec.quota.attribute
    return f"The group “{names.answer(attribute, group)}” of “{names.question(attribute)}”"


def _describe(shortfall: Shortfall, round: Round) -> str:
    quota, most = round.spec.quota, round.spec.max_per_participant
    who = name_group(round, shortfall.group)
    units = f"{shortfall.units:,} unit{pluralize(shortfall.units)}"
    sentences = [
        f"{who} is short of {shortfall.judgments:,} judgment{pluralize(shortfall.judgments)}, on {units}."
    ]
    for count, cause in (
        (shortfall.skipped, "Somebody skipped {}, and nobody gets a unit twice."),
        (shortfall.excluded, "Somebody who answered {} is excluded."),
    ):
        if count:
            some = f"{count:,} of them" if count < shortfall.units else pluralize(count, "it,each of them")
            sentences.append(cause.format(some))
    if most and max(shortfall.skipped, shortfall.excluded) < shortfall.units:
        sentences.append(f"Nobody may answer more than {most:,} unit{pluralize(most)}.")
    people = f"{shortfall.people:,} more {pluralize(shortfall.people, 'person,people')}"
    return " ".join([*sentences, f"It takes at least {people}{' from this group' if quota else ''}."])
