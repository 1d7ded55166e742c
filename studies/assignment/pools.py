"""Pools: the groups of participants that compete for the same places, and dealing a person to one.

A pool is one condition, one list of units and one value of the quota's attribute. A bare round has a single one.
"""

import time
from collections import Counter
from collections.abc import Mapping
from random import Random
from typing import NamedTuple, Self

from django.db.models import Count, F, Q

from studies.errors import Refusal
from studies.models import Enrolment, Round
from studies.schema.study import RoundDocument

CONDITION = "condition"
LIST = "list"
"""Attributes with which a link can choose a condition or a list. A dealt condition is kept under the same name."""


class Pool(NamedTuple):
    condition: str = ""
    list: int = 1
    stratum: str = ""

    def __str__(self) -> str:
        return f"{self.condition}|{self.list}|{self.stratum}"

    @classmethod
    def parse(cls, key: str) -> Self:
        condition, number, stratum = key.split("|", 2)
        return cls(condition, int(number), stratum)


def places_by_stratum(spec: RoundDocument) -> Mapping[str, int]:
    """How many judgments a unit takes from the people with each value of the quota's attribute."""
    if spec.quota is None:
        return {"": spec.judgments_per_unit}
    if (total := sum(spec.quota.counts.values())) != spec.judgments_per_unit:
        raise Refusal.at(
            "quota.counts",
            f"The quota's counts add up to {total}, but “People per screen” is {spec.judgments_per_unit}.",
        )
    if spec.overlap < 1:
        raise Refusal.at(
            "overlap",
            "A quota needs several judgments on every screen, so “Share judged by several people” must be 1.",
        )
    return spec.quota.counts


def stratum_of(spec: RoundDocument, attributes: Mapping[str, object]) -> str:
    """A value with no quota, like a declined question, makes a pool with no places: that person is finished."""
    if spec.quota is None:
        return ""
    given = attributes.get(spec.quota.attribute)
    value = "" if given is None else str(given)
    return next((stratum for stratum in spec.quota.counts if stratum.casefold() == value.casefold()), value)


class PoolMembers(NamedTuple):
    """A pool's people, without the excluded and those who dropped out."""

    working: int = 0
    finished: int = 0


def deal(enrolment: Enrolment) -> bool:
    """Give the enrolment its pool, inside a transaction. False means: all lists are in others' hands for now."""
    if enrolment.pool is not None:
        return True
    spec, attributes = enrolment.round.spec, enrolment.participant.attributes
    pool: Pool | None = Pool(stratum=stratum_of(spec, attributes))
    if pool and (spec.conditions or spec.lists > 1):
        # Balance needs people to be dealt one at a time.
        round = Round.objects.select_for_update(no_key=True).get(pk=enrolment.round_id)
        pool = None if round.building else _least_staffed(round, enrolment, pool.stratum)
        if pool is None:
            return False
        # They count as working from now, though training may keep them from their first unit.
        enrolment.leased_until = time.time() + spec.lease_seconds
        if pool.condition:
            attributes[CONDITION] = pool.condition
            enrolment.participant.save(update_fields=["attributes"])
    enrolment.pool = str(pool)
    enrolment.save(update_fields=["pool", "leased_until"])
    return True


def _least_staffed(round: Round, enrolment: Enrolment, stratum: str) -> Pool | None:
    spec, attributes = round.spec, enrolment.participant.attributes
    conditions = [arm.key for arm in spec.conditions] or [""]
    conditions = [key for key in conditions if key == attributes.get(CONDITION)] or conditions
    lists = list(range(1, spec.lists + 1))
    lists = [number for number in lists if str(number) == attributes.get(LIST)] or lists
    pools = [Pool(condition, number, stratum) for condition in conditions for number in lists]
    Random(f"{round.seed}|{enrolment.pk}").shuffle(pools)

    staff, free = _staff(round), round.quotas.filter(taken__lt=F("places"))
    in_condition = Counter[str]()
    for pool in pools:
        in_condition[pool.condition] += sum(staff.get(pool, PoolMembers()))
    pools.sort(key=lambda pool: (in_condition[pool.condition], sum(staff.get(pool, PoolMembers()))))
    places = places_by_stratum(spec).get(stratum, 0)
    for pool in pools:
        people = staff.get(pool, PoolMembers())
        # A list that has its people is left to them. What they skip goes to the next, once they are done.
        vacant = spec.lists == 1 or sum(people) < places or not people.working
        if vacant and free.filter(pool=str(pool)).exists():
            return pool
    return None if any(staff.get(pool, PoolMembers()).working for pool in pools) else pools[0]


def _staff(round: Round) -> dict[Pool, PoolMembers]:
    rows = round.enrolments.filter(participant__exclusion="").exclude(pool=None).values_list("pool")
    counts = rows.annotate(
        working=Count("id", filter=Q(leased_until__gt=time.time())),
        ended=Count("id", filter=Q(finished__isnull=False, done__gt=0)),
    )
    return {Pool.parse(pool or ""): PoolMembers(working, ended) for pool, working, ended in counts}
