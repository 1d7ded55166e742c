"""Questions with several answers: their report, and the classifier that learns them."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.random import Generator

from agreement import stats
from agreement.stats.results import Figure, ReportData
from classifiers.estimators.recipe import Recipe, Rows
from classifiers.estimators.set_cells import written

from .classifiers import level_is, run
from .frame import Claim, Scenario, coverage, false_alarm, holds, power
from .labels import advises

OPTIONS = np.array(["common", "usual", "other", "rare"])
BARS = np.array([0.0, 0.5, 0.5, 1.3])
MODEL = Recipe("multi-label", {"features": ["words"]})


def ticked(items: int, people: int, noise: float, vague: float = 1) -> Callable[[Generator], ReportData]:
    """Three people tick what stands out to them. More than three are a crowd, of unequal care."""

    def simulate(rng: Generator) -> ReportData:
        care = rng.lognormal(0, 0.6, people) if people > 3 else np.ones(people)
        who = np.array([rng.choice(people, 3, replace=False) for _ in range(items)])
        spread = noise * care[who][..., None] * np.array([1, vague, 1, 1])
        seen = rng.normal(size=(items, 1, 4)) + spread * rng.standard_t(4, (items, 3, 4))
        sets = [OPTIONS[row].tolist() for row in (seen > BARS).reshape(-1, 4)]
        ids = np.repeat([f"i{item}" for item in range(items)], 3).tolist()
        question = stats.SetQuestion(options=OPTIONS.tolist())
        return stats.sets_report(ids, [f"p{one}" for one in who.ravel()], sets, question=question)

    return simulate


@cache
def endless(people: int, noise: float) -> ReportData:
    return ticked(20_000, people if people == 3 else 5000, noise)(np.random.default_rng(1))


def covers(people: int, noise: float) -> list[Claim]:
    def claim(says: str, figure: Callable[[ReportData], Figure]) -> Claim:
        return coverage(
            says, lambda one: holds(figure(one), figure(endless(people, noise))["value"] or 0), True
        )

    return [
        claim("MASI α", lambda report: report["measures"]["masi_alpha"]),
        claim(
            "α of a common option",
            lambda report: report["labels"]["common"]["measures"]["krippendorff_alpha"],
        ),
        claim(
            "α of a rare option", lambda report: report["labels"]["rare"]["measures"]["krippendorff_alpha"]
        ),
    ]


def texts(rng: Generator, count: int, signal: float) -> Rows:
    """Each label of a text brings its own word with the probability `signal`."""
    rows = []
    for labels in (OPTIONS[row].tolist() for row in rng.normal(size=(count, 4)) > BARS):
        words = [f"w{code}" for code in rng.integers(60, size=8)] + [
            one for one in labels if rng.random() < signal
        ]
        rows.append({"text": " ".join(words), "label": written(labels)})
    return rows


WEAK, BETTER = "Look at this option", "Better than the baseline"

SCENARIOS = [
    Scenario(
        "3 coders, 40 texts, equally clear options",
        ticked(40, 3, 0.15),
        [*covers(3, 0.15), false_alarm(WEAK, advises("weak_option"))],
    ),
    Scenario("3 of a crowd of 40, 200 texts", ticked(200, 40, 0.15), covers(40, 0.15), 100),
    Scenario(
        "one of four options is vague, 60 texts",
        ticked(60, 3, 0.15, 6),
        [power(WEAK, advises("weak_option", "usual"), 0.8)],
        50,
    ),
    Scenario(
        "sets of labels that the texts say nothing of",
        lambda rng: run(texts(rng, 100, 0), MODEL, folds=2),
        [false_alarm(BETTER, level_is("better"))],
        50,
    ),
    Scenario(
        "sets of labels that the texts mostly name",
        lambda rng: run(texts(rng, 100, 0.8), MODEL, folds=2),
        [power(BETTER, level_is("better"), 0.5)],
        30,
    ),
    Scenario(
        "the same with 200 texts",
        lambda rng: run(texts(rng, 200, 0.8), MODEL, folds=2),
        [power(BETTER, level_is("better"), 0.8)],
        30,
    ),
]
