"""What comparisons of groups and of rounds claim."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from agreement import stats
from agreement.stats.results import ReportData

from .frame import Scenario, coverage, false_alarm, holds, power
from .publics import Array, Assertions, Rng, choose, in_groups, long_table, named, rate, some, tuples_of, vote

ITEMS = 40


def report_on(
    rng: Rng, kind: str, liking: Array, context: stats.Context, seen: Array | None = None
) -> ReportData:
    if kind == "votes":
        return stats.agreement_report(*long_table(vote(rng, liking), seen), context=context)
    if kind == "rankings":
        return stats.bws_report(*named(choose(rng, liking, tuples_of(rng, len(liking)), 12)), context=context)
    question = stats.Question(level="interval" if kind == "ratings" else "nominal")
    return stats.labels_report(*long_table(rate(rng, liking), seen), questions=[question], context=context)


def grouped(
    rng: Rng, kind: str, sizes: tuple[int, ...], gap: float = 0, on: int = 4, each: int = 0
) -> ReportData:
    """The first group likes the first few items more, by `gap`."""
    liking = Assertions.draw(rng, ITEMS).liking(rng, sum(sizes))
    liking[:on, : sizes[0]] += gap
    seen = np.hstack([some(rng, ITEMS, size, each) for size in sizes]) if each else None
    return report_on(rng, kind, liking, in_groups(*sizes), seen)


def other_items(rng: Rng, overlap: str, by: str = "gender", gap: float = 0) -> ReportData:
    """Two groups of 25, each of which mostly saw its own half of the items."""
    assertions = Assertions.draw(rng, ITEMS)
    item, first = np.arange(ITEMS)[:, None], np.arange(50) < 25
    own = (item < ITEMS / 2) == first
    if overlap != "none":
        assertions = replace(assertions, appeal=np.sort(assertions.appeal))
    seen = {
        "none": own,
        "some": own | (item % 4 == 0),
        "mixed": rng.random(own.shape) < np.where(own, 0.8, 0.2),
    }
    if by == "condition":
        assertions = Assertions(np.tile(assertions.appeal[:20], 2), np.tile(assertions.pull[:20], (2, 1)))
    liking = assertions.liking(rng, 50) + gap * first
    return report_on(rng, "ratings", liking, in_groups(25, 25, grouped_by=by), seen[overlap])


def two_rounds(rng: Rng) -> dict[str, Any]:
    """Votes and ratings of the same items, with the correlation that they have over a great many."""

    def scores(items: int) -> tuple[Array, Array]:
        appeal = rng.normal(0, 0.8, (items, 1))
        other = 0.6 * appeal + rng.normal(0, 0.6, (items, 1))
        return vote(rng, appeal + np.zeros(8)), rate(rng, other + np.zeros(5))

    (votes, ratings), many = scores(ITEMS), scores(20_000)
    rated = stats.labels_report(*long_table(ratings), questions=[stats.Question(level="interval")])
    found = stats.correlate_rounds(stats.agreement_report(*long_table(votes)), rated)
    return found | {"means": [side.mean(axis=1) for side in many]}


def correlation_holds(found: dict[str, Any], measure: str) -> bool | None:
    from scipy.stats import pearsonr, spearmanr

    return holds(
        found["measures"][measure], (pearsonr if measure == "pearson_r" else spearmanr)(*found["means"])[0]
    )


def items_differ(report: ReportData) -> bool:
    return any(pair["items_differing"] for pair in report["comparisons"])


def means_differ(report: ReportData) -> bool:
    tests = [test for pair in report["comparisons"] for test in pair["tests"] if test["test"] == "welch_t"]
    return any((test["p_adjusted"] or 1) < 0.05 for test in tests)


def ranks_differ(report: ReportData) -> bool | None:
    p = report["comparisons"][0]["tests"][1]["p_adjusted"]
    return None if p is None else p < 0.05


def below_shuffled(report: ReportData) -> bool | None:
    measures = report["comparisons"][0]["measures"]
    return measures["pearson_r"]["value"] < measures["pearson_r_shuffled"]["low"]


DIFFER, MEANS, RANKS = (
    "The groups differ on N items",
    "Their means differ, by Welch",
    "Their means differ, by Mann–Whitney",
)
BELOW = "They correlate less than shuffled groups"
EFFECTS = [
    coverage(name, lambda report, at=at: holds(report["comparisons"][0]["tests"][at]["effect"], 0))
    for at, name in enumerate(("Hedges’ g", "Rank-biserial r"))
]

SCENARIOS = [
    *(
        Scenario(
            f"{kind} of identical groups of 6 and 40",
            partial(grouped, kind=kind, sizes=(6, 40)),
            [
                false_alarm(DIFFER, items_differ),
                false_alarm(BELOW, below_shuffled),
                *([false_alarm(MEANS, means_differ)] if kind != "rankings" else []),
                *(EFFECTS if kind == "ratings" else []),
            ],
            runs=50 if kind == "rankings" else 150,
            quick=10 * (kind == "ratings"),
        )
        for kind in ("ratings", "votes", "labels", "rankings")
    ),
    Scenario(
        "ratings of five identical groups of 8",
        partial(grouped, kind="ratings", sizes=(8,) * 5),
        [false_alarm(DIFFER, items_differ), false_alarm(MEANS, means_differ)],
        runs=60,
    ),
    Scenario(
        "votes of identical groups of 20, three of each on an item",
        partial(grouped, kind="votes", sizes=(20, 20), each=3),
        [
            false_alarm(DIFFER, items_differ),
            false_alarm(MEANS, means_differ),
            false_alarm(BELOW, below_shuffled),
        ],
        runs=100,
    ),
    *(
        Scenario(
            f"{kind} of two groups of 30, which differ on 4 of 40 items",
            partial(grouped, kind=kind, sizes=(30, 30), gap=1.5),
            [power(DIFFER, items_differ, 0.8), power(BELOW, below_shuffled)],
            runs=20,
            quick=2 * (kind == "ratings"),
        )
        for kind in ("ratings", "votes", "rankings")
    ),
    *(
        Scenario(
            f"ratings of identical groups that {saw}",
            partial(other_items, overlap=overlap),
            [
                false_alarm(MEANS, means_differ),
                *(
                    [false_alarm(RANKS, ranks_differ), false_alarm(DIFFER, items_differ)]
                    if overlap != "none"
                    else []
                ),
            ],
            runs=100,
            quick=6,
        )
        for overlap, saw in (
            ("some", "share a quarter of the items"),
            ("mixed", "saw other mixes of the items"),
            ("none", "share no item"),
        )
    ),
    Scenario(
        "ratings of groups that saw other mixes, and differ",
        partial(other_items, overlap="mixed", gap=0.6),
        [power(MEANS, means_differ, 0.8)],
        runs=30,
    ),
    Scenario(
        "an experiment with own items and no effect",
        partial(other_items, overlap="none", by="condition"),
        [false_alarm(MEANS, means_differ)],
        runs=100,
    ),
    Scenario(
        "an experiment with own items and an effect",
        partial(other_items, overlap="none", by="condition", gap=0.5),
        [power(MEANS, means_differ, 0.8)],
        runs=30,
        quick=2,
    ),
    Scenario(
        "votes against ratings of 40 items",
        two_rounds,
        [
            coverage("Pearson’s r between rounds", partial(correlation_holds, measure="pearson_r")),
            coverage("Spearman’s ρ between rounds", partial(correlation_holds, measure="spearman_rho")),
        ],
        runs=100,
    ),
]
