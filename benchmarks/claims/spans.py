"""The measures and the advice that reports on spans add."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.random import Generator

from agreement import stats
from agreement.stats.results import ReportData

from .frame import Claim, Scenario, coverage, false_alarm, holds, power
from .labels import advises

TARGETS = [f"t{code}" for code in range(6)]
LENGTH = 200
NAMES = {
    "masi_alpha": "α on specific targets",
    "joint_kappa": "Joint κ",
    "boundary_f1": "Boundary F1",
    "boundary_f1_matched": "Boundary F1, same target",
    "boundary_alpha": "Boundary α",
    "coverage": "Coverage of specific targets",
    "topicality": "Topicality",
}


def marked(items: int, people: int, noise: float, vague: float = 1) -> Callable[[Generator], ReportData]:
    """Three people mark the passages that stand out to them. More than three are a crowd, of unequal care.

    `vague` multiplies the noise on the first target.
    """

    def simulate(rng: Generator) -> ReportData:
        shape = (items, 3, len(TARGETS))
        care = rng.lognormal(0, 0.6, people) if people > 3 else np.ones(people)
        who = np.array([rng.choice(people, 3, replace=False) for _ in range(items)])
        spread = noise * care[who][..., None] * np.array([vague, 1, 1, 1, 1, 1])
        truly = rng.normal(size=(items, 1, len(TARGETS)))
        seen = truly + spread * rng.standard_t(4, shape)
        ends = np.sort(rng.integers(LENGTH - 1, size=(items, 1, len(TARGETS), 2)) // 2, axis=-1)
        ends = ends + rng.integers(LENGTH // 2, size=(items, 1, len(TARGETS), 1))
        ends = np.sort(
            np.clip(ends + 40 * spread[..., None] * rng.laplace(size=(*shape, 2)), 0, LENGTH - 1)
        ).astype(int)
        spans: list[list[dict[str, Any]]] = [[] for _ in range(who.size)]
        for item, place, target in np.argwhere(np.abs(seen) > 1.2):
            start, end = ends[item, place, target].tolist()
            stance = "favor" if seen[item, place, target] > 0 else "against"
            spans[3 * item + place].append(
                {"start": start, "end": end + 1, "target": TARGETS[target], "stance": stance}
            )
        ids = [f"i{item}" for item in range(items)]
        return stats.spans_report(
            np.repeat(ids, 3).tolist(),
            [f"p{one}" for one in who.ravel()],
            np.where(seen.sum(axis=2) > 0, "favor", "against").ravel().tolist(),
            spans,
            span_targets=TARGETS,
            lengths=dict.fromkeys(ids, LENGTH),
        )

    return simulate


@cache
def endless(people: int, noise: float) -> dict[str, Any]:
    return marked(12_000, people if people == 3 else 12_000, noise)(np.random.default_rng(1))["measures"]


def covers(people: int, noise: float, *names: str) -> list[Claim]:
    def claim(name: str) -> Claim:
        return coverage(
            NAMES[name], lambda report: holds(report["measures"][name], endless(people, noise)[name]["value"])
        )

    return list(map(claim, names))


WEAK, BOUNDARIES = "Look at this specific target", ("boundary_f1", "boundary_f1_matched", "boundary_alpha")

SCENARIOS = [
    Scenario(
        "3 coders, 40 texts, six equally clear targets",
        marked(40, 3, 0.15),
        [
            *covers(3, 0.15, "masi_alpha", "joint_kappa", *BOUNDARIES, "coverage"),
            false_alarm(WEAK, advises("weak_span_target")),
        ],
    ),
    Scenario(
        "3 of a crowd of 40, 300 texts",
        marked(300, 40, 0.15),
        covers(40, 0.15, "masi_alpha", *BOUNDARIES),
        150,
    ),
    Scenario("3 coders, 200 texts", marked(200, 3, 0.15), covers(3, 0.15, "topicality"), 100),
    Scenario(
        "one of six targets is vague, 60 texts",
        marked(60, 3, 0.15, 5),
        [power(WEAK, advises("weak_span_target", "t0"), 0.8)],
        50,
    ),
]
