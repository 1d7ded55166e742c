"""Whether a round can finish with the people who have joined it, and if not, why."""

from collections import defaultdict
from dataclasses import dataclass
from math import ceil

from django.core.cache import cache
from django.db.models import Count, F, Q, QuerySet
from django.template.defaultfilters import pluralize

from studies.assignment.pools import Pool
from studies.assignment.totals import PoolTotals, total_places, total_staff
from studies.attribute_names import AttributeNames
from studies.codes import digest_of
from studies.models import Assignment, Enrolment, Quota, Round

State = Assignment.State
KEPT_SECONDS = 600


@dataclass
class Shortfall:
    group: str
    """The value of the quota's attribute. Empty in a round without a quota."""
    judgments: int = 0
    """How many are missing."""
    units: int = 0
    """How many units lack them."""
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
        # The count reads every free place. Nobody of the group is working, so it is seldom needed twice.
        state = (round.join_code, round.version, round.unit_count, pools, total_places([round.pk]))
        key = f"shortfall/{digest_of(repr(state))}"
        if (shortfall := cache.get(key)) is None:
            shortfall = Shortfall(group)
            for pool in pools:
                _add_pool(shortfall, round, pool)
            cache.set(key, shortfall, KEPT_SECONDS)
        if shortfall.judgments:
            shortfall.text = _describe(shortfall, round)
            shortfalls.append(shortfall)
    return shortfalls


def idle_pools(round: Round) -> dict[str, dict[str, PoolTotals | None]]:
    """By quota group in which nobody is working, its pools with their people.

    Until somebody has run out of work, a round has only just begun.
    """
    staff = total_staff(round.pk) if round.under_way and not round.building else {}
    if not any(people.ran_out for people in staff.values()):
        return {}
    busy = {Pool.parse(pool).stratum for pool, people in staff.items() if pool is not None and people.working}
    idle = defaultdict[str, dict[str, PoolTotals | None]](dict)
    for pool in sorted(round.pools):
        if (group := Pool.parse(pool).stratum) not in busy:
            idle[group][pool] = staff.get(pool)
    return idle


def unfillable(round: Round, pool: str) -> list[tuple[int, int, int]]:
    """The pool's quotas with more free places than its people can still take: its id, its unit, and how many more."""
    people, free, seen = _expected_back(round, pool), _free(round, pool), {}
    if not free.exists():
        return []
    if count := people.count():
        work = _work_of(people).filter(state__in=[State.ANSWERED, State.SKIPPED])
        # Enough people for its places can fill any unit, unless one of them has seen it and holds no place.
        placeless = work.filter(Q(state=State.SKIPPED) | Q(surplus=True)).values("unit")
        free = free.filter(Q(places__gt=count) | Q(unit__in=placeless))
        seen = dict(work.filter(unit__in=free.values("unit")).values_list("unit").annotate(Count("id")))
    return [
        (quota, unit, gap)
        for quota, unit, places, taken in free.values_list("pk", "unit", "places", "taken")
        if (gap := places - taken - count + seen.get(unit, 0)) > 0
    ]


def _free(round: Round, pool: str) -> QuerySet[Quota]:
    return round.quotas.filter(pool=pool, taken__lt=F("places"))


def _work_of(people: QuerySet[Enrolment]) -> QuerySet[Assignment]:
    return Assignment.objects.filter(enrolment__in=people, purpose=Assignment.Purpose.WORK)


def _expected_back(round: Round, pool: str) -> QuerySet[Enrolment]:
    """A team's members come back for more. People who are paid for one visit do not."""
    if round.study.spec.recruitment.pays:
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
    if not (gaps := {unit: gap for _, unit, gap in unfillable(round, pool)}):
        return
    people, missing, deepest = round.enrolments.filter(pool=pool), sum(gaps.values()), max(gaps.values())
    skipped = _work_of(people).filter(state=State.SKIPPED)
    excluded = _work_of(people.exclude(participant__exclusion="")).filter(state=State.ANSWERED)
    shortfall.units += len(gaps)
    shortfall.skipped += len(gaps.keys() & skipped.values_list("unit", flat=True))
    shortfall.excluded += len(gaps.keys() & excluded.values_list("unit", flat=True))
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
