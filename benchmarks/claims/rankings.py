"""What reports on best–worst scaling claim."""

from functools import partial
from typing import Any

import numpy as np

from agreement import stats
from agreement.stats.adaptive.report import adaptive_bws_report
from agreement.stats.results import ReportData

from .frame import Scenario, coverage, false_alarm, holds, power
from .opinions import advice, intervals_hold, level
from .publics import Array, Assertions, Rng, choose, counted, item_name, long_table, named, tuples_of, vote

ITEMS = 40
MANY = 600
"""Passes of random tuples, whose scores stand for the truth."""


def true_scores(rng: Rng, assertions: Assertions) -> tuple[Array, Array]:
    """The counting and model scores of a great many people."""
    shown = tuples_of(rng, len(assertions.appeal), MANY)
    answers = choose(rng, assertions.liking(rng, 200), shown, 1)
    rows = stats.bws_scores(*named(answers)[:3], prior_sd=10)
    return np.array([row["counting_score"] for row in rows]), np.array([row["model_score"] for row in rows])


def scored(
    rng: Rng, people: int, each: int, appeal: float, pull: float = 0.5, passes: int = 8
) -> dict[str, Any]:
    assertions = Assertions.draw(rng, ITEMS, appeal, pull, dimensions=4)
    answers = choose(rng, assertions.liking(rng, people), tuples_of(rng, ITEMS, passes), each)
    return {"items": stats.bws_scores(*named(answers)), "truth": true_scores(rng, assertions)}


def ranked(
    rng: Rng, people: int, each: int, pull: float = 0.25, clickers: int = 0, tiring: bool = False
) -> dict[str, Any]:
    """With the mean correlation between repeats of the round, on the same tuples with other people."""
    assertions, shown = Assertions.draw(rng, ITEMS, 1, pull, dimensions=4), tuples_of(rng, ITEMS)
    liking = assertions.liking(rng, people) * rng.uniform(0.7, 1.3, people)
    liking[:, :clickers] = 0
    answers = choose(rng, liking, shown, each)
    order = rng.permutation(len(answers[0]))
    if tiring:
        late = order > 0.7 * len(order)
        answers[1][late], answers[2][late] = answers[0][late, 0], answers[0][late, 1]
    repeats = [counted(choose(rng, assertions.liking(rng, people), shown, each), ITEMS) for _ in range(12)]
    report = stats.bws_report(*named(answers), order=order.tolist())
    return report | {"repeat": np.corrcoef(repeats)[np.triu_indices(12, 1)].mean()}


def fitting(rng: Rng) -> dict[str, Any]:
    """The same crowd twice: its fit in a small round, and in a large one whose other answers say as much."""
    assertions, shown = Assertions.draw(rng, ITEMS, 1.5, 0.1), tuples_of(rng, ITEMS, 40)
    small, large = (
        stats.bws_report(*named(choose(rng, assertions.liking(rng, people), shown, each)))
        for people, each in ((20, 1), (20, 10))
    )
    return small | {"truth": large["measures"]["agreement_with_rest"]["value"]}


def adaptive(rng: Rng) -> dict[str, Any]:
    assertions = Assertions.draw(rng, 100, 1, 0.25, dimensions=4)
    answers = choose(rng, assertions.liking(rng, 20), tuples_of(rng, 100, 10), 1)
    report = adaptive_bws_report(*named(answers), stats.Context())
    scores = [row["model_score"] for row in report["items"]]
    return report | {"truth": np.corrcoef(scores, assertions.appeal)[0, 1] ** 2}


def by_topic(rng: Rng, within: bool) -> ReportData:
    liking = Assertions.draw(rng, ITEMS).liking(rng, 10)
    context = stats.Context(topics={item_name(one): "ab"[one // 20] for one in range(ITEMS)})
    return stats.bws_report(
        *named(choose(rng, liking, tuples_of(rng, ITEMS, 4, 1 + within), 2)), context=context
    )


def sides(rng: Rng) -> dict[str, Any]:
    assertions = Assertions.draw(rng, 20, 1)

    def joined(people: int, passes: int, each: int) -> list[dict[str, Any]]:
        liking = assertions.liking(rng, people)
        answers = named(choose(rng, liking, tuples_of(rng, 20, passes), each))
        return stats.support_and_oppose(long_table(vote(rng, liking)), answers)["items"]

    truth = joined(500, 2 * MANY, 1)
    return {"items": joined(20, 8, 2), **{key: np.array([row[key] for row in truth]) for key in SIDES}}


def somebody_named(report: ReportData) -> bool:
    return any(row["no_better_than_chance"] for row in report["annotators"])


SIDES = {"support_score": "A support score", "oppose_score": "An oppose score"}
SCORES = [
    coverage(
        "A counting score", lambda found: intervals_hold(found["items"], "counting_score", found["truth"][0])
    ),
    coverage("A model score", lambda found: intervals_hold(found["items"], "model_score", found["truth"][1])),
]
CHANCE, DRIFT, APART = "Somebody is no better than chance", "Agreement fell", "Each topic is ranked apart"
STABLE = false_alarm(
    "Stable, of scores that repeat below 0.75",
    lambda found: level(found) == "reliable" if found["repeat"] < 0.75 else None,
)
UNSTABLE = false_alarm(
    "Not stable, of scores that repeat above 0.7",
    lambda found: level(found) == "unreliable" if found["repeat"] > 0.7 else None,
)

SCENARIOS = [
    Scenario(
        "40 items, 8 tuples each, 4 of 40 people on a tuple",
        partial(scored, people=40, each=4, appeal=1),
        SCORES,
        runs=30,
        quick=2,
    ),
    Scenario(
        "the same with items far apart",
        partial(scored, people=40, each=4, appeal=2.5, pull=0.25),
        SCORES,
        runs=30,
    ),
    Scenario(
        "40 items, 4 tuples each, one answer on a tuple",
        partial(scored, people=20, each=1, appeal=1, passes=4),
        SCORES,
        runs=30,
    ),
    Scenario(
        "40 items, five people who answer every tuple",
        partial(scored, people=5, each=5, appeal=1),
        SCORES,
        runs=30,
    ),
    Scenario(
        "20 people vote on and rank 20 items",
        sides,
        [
            coverage(title, lambda found, key=key: intervals_hold(found["items"], key, found[key]), few=True)
            for key, title in SIDES.items()
        ],
        runs=30,
        quick=2,
    ),
    Scenario(
        "40 careful people, 20 answers each",
        partial(ranked, people=40, each=10),
        [
            false_alarm(CHANCE, somebody_named),
            false_alarm(DRIFT, lambda found: bool(advice(found, "drift"))),
            power("Stable", lambda found: level(found) == "reliable", 0.9),
        ],
        runs=60,
        quick=3,
    ),
    Scenario(
        "the same, but four click at random",
        partial(ranked, people=40, each=10, clickers=4),
        [
            power(
                "A random clicker is no better than chance",
                lambda found: [row["no_better_than_chance"] for row in found["annotators"][:4]],
                0.5,
            )
        ],
        runs=15,
    ),
    Scenario(
        "the same, but the last 30% of the answers are random",
        partial(ranked, people=40, each=10, tiring=True),
        [power(DRIFT, lambda found: bool(advice(found, "drift")), 0.8)],
        runs=10,
    ),
    Scenario(
        "four people with strong views of their own answer every tuple",
        partial(ranked, people=4, each=4, pull=0.7),
        [STABLE],
        runs=50,
    ),
    Scenario(
        "40 items, 8 tuples each, two answers on a tuple",
        partial(ranked, people=20, each=2, pull=0.5),
        [UNSTABLE],
        runs=50,
    ),
    Scenario(
        "20 people, 20 answers each",
        fitting,
        [
            coverage(
                "Mean agreement with the rest",
                lambda found: holds(found["measures"]["agreement_with_rest"], found["truth"]),
            ),
            coverage(
                "A person’s agreement with the rest",
                lambda found: [
                    holds({end: row[f"agreement_with_rest_{end}"] for end in ("low", "high")}, found["truth"])
                    for row in found["annotators"]
                ],
            ),
        ],
        runs=30,
    ),
    Scenario(
        "an adaptive round’s report on 100 items",
        adaptive,
        [
            coverage(
                "The model’s reliability",
                lambda found: holds(found["measures"]["model_reliability"], found["truth"]),
            ),
            false_alarm("Somebody follows no ranking", lambda found: bool(advice(found, "check_annotators"))),
        ],
        runs=60,
    ),
    Scenario(
        "tuples within two topics",
        partial(by_topic, within=True),
        [power(APART, lambda found: found["rankings"] == ["a", "b"], 1)],
        runs=5,
    ),
    Scenario(
        "tuples across two topics",
        partial(by_topic, within=False),
        [false_alarm(APART, lambda found: bool(found["rankings"]))],
        runs=5,
    ),
]
