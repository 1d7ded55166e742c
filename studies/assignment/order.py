"""The order in which a round hands out its units.

In the mixed order, the places are shuffled once, and each person strides through them with steps of their own.
Whatever has been answered is then a random sample, most of it with all its judgments, and a person shares a few
units with each of the many who came shortly before or after them.
"""

from collections.abc import Iterable
from itertools import groupby
from random import Random

from studies.assignment.budgets import replans_units
from studies.kinds import UnitOrder
from studies.models import Round

STRIDE = 5
"""The longest step. Longer ones mix more people, and leave more units half done when a round closes early."""


def order_of(round: Round) -> UnitOrder:
    """For a draft, the order that it would open with."""
    spec, kind = round.spec, round.kind
    if spec.active_learning or replans_units(spec):
        return "listed"
    order = spec.order or kind.order
    if order == "mixed" and (_can_mix(round) if round.state == Round.State.DRAFT else round.shuffled):
        return "mixed"
    if spec.order == "listed":
        return "listed"
    # Among units in the order of the file, a check would stand out by its id.
    return "random" if spec.order or spec.checks or order == "random" else "listed"


def shuffled_positions(pools: Iterable[Iterable[str]], first: int, rng: Random) -> list[int]:
    """A position for the places of each unit, given the units' pools. Every pool keeps its stretch."""
    positions: list[int] = []
    for _, units in groupby(pools, tuple):
        start, size = first + len(positions), sum(1 for _ in units)
        positions += rng.sample(range(start, start + size), size)
    return positions


def _can_mix(round: Round) -> bool:
    """Everyone does the whole of their list, and prompts in the settings are in their author's order."""
    spec = round.spec
    return spec.lists == 1 and bool(spec.order or not round.kind.own_items(spec.settings))
