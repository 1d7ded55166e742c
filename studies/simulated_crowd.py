"""A simulated crowd that takes whatever places a round has."""

from collections import Counter
from collections.abc import Callable, Mapping
from itertools import count
from random import Random
from typing import Any

from django.db.models import F, Min

from studies.models import Round
from studies.pools import CONDITION, LIST, Pool
from studies.respondents import Respondent
from studies.simulation import simulate_participant

UNITS_AT_A_TIME = 20
MOST_IN_VAIN = 5
"""After so many people in a row who filled no place in a pool, it is given up."""

Truths = Mapping[str, Mapping[str, Any]]


def crowd_member(number: int, seed: int = 0, truths: Truths | None = None) -> Respondent:
    """Somebody careful but not flawless. Even and odd numbers stand on opposite sides of the debate."""
    rng = Random(number + (seed << 32))
    side = 0.6 if number % 2 == 0 else -0.6
    return Respondent(rng, rng.uniform(0.85, 0.98), rng.gauss(side, 0.25), truths or {})


def fill_round(round: Round, seed: int = 0, answered: Callable[[int], None] = lambda screens: None) -> None:
    """Send people with the attributes that are wanted until no place is left that they can fill.

    `answered` is told of every few screens, while no transaction is open.
    """
    numbers, in_vain = count(), Counter[str]()
    while pools := [pool for pool in _pools_with_places(round) if in_vain[pool] < MOST_IN_VAIN]:
        for pool in pools:
            helped = _take_part(round, crowd_member(next(numbers), seed), Pool.parse(pool), answered)
            in_vain[pool] = 0 if helped else in_vain[pool] + 1


def _pools_with_places(round: Round) -> list[str]:
    free = round.quotas.filter(taken__lt=F("places")).values_list("pool").annotate(Min("position"))
    return sorted(pool for pool, _ in free)


def _take_part(round: Round, person: Respondent, pool: Pool, answered: Callable[[int], None]) -> bool:
    """Returns whether their work counts."""
    spec = round.spec
    attributes = {
        **({spec.quota.attribute: pool.stratum} if spec.quota else {}),
        **({CONDITION: pool.condition} if pool.condition else {}),
        **({LIST: str(pool.list)} if spec.lists > 1 else {}),
    }
    token, done = "", 0
    while True:
        joined = simulate_participant(round, person, most=UNITS_AT_A_TIME, attributes=attributes, token=token)
        enrolment = round.enrolments.select_related("participant").get(participant=joined.participant)
        token, screens, done = joined.token, enrolment.done - done, enrolment.done
        answered(screens)
        if screens < UNITS_AT_A_TIME:
            return done > 0 and not enrolment.participant.exclusion
