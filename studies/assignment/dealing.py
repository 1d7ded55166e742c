"""Dealing a participant to a pool: a condition, a list of units, and the stratum of their attribute."""

import time
from collections import Counter
from random import Random
from typing import NamedTuple

from django.db.models import Count, F, Q

from studies.assignment.pools import CONDITION, LIST, Pool, places_by_stratum, stratum_of
from studies.models import Enrolment, Round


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
