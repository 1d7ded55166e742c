"""A claim, the simulated studies that it is checked on, and its rate.

Every module of this package that has a list `SCENARIOS` is an area:

    SCENARIOS = [
        Scenario(
            "two coders, 20 items, true α 0.7",
            lambda rng: labels_report(*coders(rng, items=20, alpha=0.7)),
            [false_alarm("Reliable", lambda report: report["verdict"]["level"] == "reliable")],
            quick=30,
        ),
    ]
"""

import importlib
import pkgutil
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

MOST_FALSE = 0.08
COVERED = (0.90, 0.98)

Check = Callable[[Any], Any]
"""Given what a scenario simulated: a truth value, several (one per item, say), or None if it does not apply."""


@dataclass(frozen=True)
class Claim:
    says: str
    kind: str
    check: Check
    least: float
    most: float


def false_alarm(says: str, said: Check) -> Claim:
    """A sentence that is false in this scenario."""
    return Claim(says, "false alarms", said, 0, MOST_FALSE)


def power(says: str, said: Check, least: float = 0) -> Claim:
    """A sentence that is true in this scenario. `least` guards against a remedy that only keeps silent."""
    return Claim(says, "power", said, least, 1)


def coverage(says: str, covered: Check, few: bool = False) -> Claim:
    """An interval. It may cover more than 98% where the data are too `few` for an exact one."""
    return Claim(says, "coverage", covered, COVERED[0], 1 if few else COVERED[1])


def holds(figure: Mapping[str, Any], truth: float) -> bool | None:
    """Whether a figure's interval holds the truth. None if it has no interval."""
    return None if figure["low"] is None else figure["low"] - 1e-9 <= truth <= figure["high"] + 1e-9


@dataclass(frozen=True)
class Scenario:
    """`simulate` makes up a study and analyses it through the public functions. CI runs `quick` of them."""

    when: str
    simulate: Callable[[np.random.Generator], Any]
    claims: Sequence[Claim]
    runs: int = 200
    quick: int = 0


@dataclass(frozen=True)
class Rate:
    claim: Claim
    value: float
    runs: int

    @property
    def met(self) -> bool:
        return self.claim.least <= round(self.value, 2) <= self.claim.most

    @property
    def refuted(self) -> bool:
        """Whether the target is missed by more than so few runs explain. It then fails the quick part."""
        from scipy.stats import binom

        hits = round(self.value * self.runs) if self.runs else 0
        too_many = binom.sf(hits - 1, self.runs, self.claim.most) < 0.01
        return bool(not self.runs or too_many or binom.cdf(hits, self.runs, self.claim.least) < 0.01)


def measure(scenario: Scenario, runs: int, seed: int = 0) -> list[Rate]:
    """Each claim's rate over the runs in which it applied. A run's seed does not depend on other scenarios."""
    shares: list[list[float]] = [[] for _ in scenario.claims]
    for run in range(runs):
        found = scenario.simulate(np.random.default_rng([seed, zlib.crc32(scenario.when.encode()), run]))
        for claim, own in zip(scenario.claims, shares, strict=True):
            if outcomes := [one for one in np.ravel(claim.check(found)) if one is not None]:
                own.append(float(np.mean(outcomes)))
    return [
        Rate(claim, float(np.mean(own)) if own else float("nan"), len(own))
        for claim, own in zip(scenario.claims, shares, strict=True)
    ]


def areas(only: Sequence[str] = ()) -> dict[str, list[Scenario]]:
    names = [found.name for found in pkgutil.iter_modules([str(Path(__file__).parent)])]
    chosen = [name for name in names if name != "__main__" and (not only or name in only)]
    modules = {name: importlib.import_module(f"{__package__}.{name}") for name in chosen}
    return {name: module.SCENARIOS for name, module in modules.items() if hasattr(module, "SCENARIOS")}
