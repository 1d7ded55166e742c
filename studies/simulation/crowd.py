"""The members of a simulated crowd."""

from collections.abc import Mapping
from random import Random
from typing import Any

from studies.kinds.respondents import Respondent

Truths = Mapping[str, Mapping[str, Any]]


def crowd_member(number: int, seed: int = 0, truths: Truths | None = None) -> Respondent:
    """Somebody careful but not flawless. Even and odd numbers stand on opposite sides of the debate."""
    rng = Random(number + (seed << 32))
    side = 0.6 if number % 2 == 0 else -0.6
    return Respondent(rng, rng.uniform(0.85, 0.98), rng.gauss(side, 0.25), truths or {})
