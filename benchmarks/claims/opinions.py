"""What reports on agreeing and disagreeing claim."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from agreement import stats
from agreement.stats.results import ReportData

from .frame import Scenario, coverage, false_alarm, holds, power
from .publics import Array, Assertions, Rng, item_name, long_table, person_name, some, vote


def intervals_hold(rows: list[dict[str, Any]], key: str, truth: Array) -> list[bool | None]:
    return [
        holds({"low": row[f"{key}_low"], "high": row[f"{key}_high"]}, truth[int(row["item"][1:])])
        for row in rows
    ]


def division_of(chances: Array) -> float:
    return float((4 * chances * (1 - chances)).mean())


def _camps(rng: Rng, people: int, centres: list[tuple[float, float]]) -> Array:
    return np.array(centres)[np.arange(people) % len(centres)] + rng.normal(0, 0.3, (people, 2))


VIEWS: dict[str, Callable[[Rng, int], Array]] = {
    "one normal continuum": lambda rng, n: rng.normal(size=(n, 2)) * [1, 0],
    "one even continuum": lambda rng, n: rng.uniform(-1.7, 1.7, (n, 2)) * [1, 0],
    "one skewed continuum": lambda rng, n: (rng.exponential(size=(n, 2)) - 1) * [1, 0],
    "a plane of views": lambda rng, n: rng.normal(size=(n, 2)),
    "only a tendency to agree": lambda rng, n: np.zeros((n, 2)),
    "two camps": partial(_camps, centres=[(-1, 0), (1, 0)]),
    "two camps, four to one": partial(_camps, centres=[(-1, 0), *[(1, 0)] * 4]),
    "three camps": partial(_camps, centres=[(1.2, 0), (-0.6, 1), (-0.6, -1)]),
}


def mapped(rng: Rng, views: str, people: int = 100, items: int = 40) -> dict[str, Any]:
    assertions = Assertions.draw(rng, items, pull=1, dimensions=2)
    liking = assertions.liking(rng, VIEWS[views](rng, people), habit=1 if "tendency" in views else 0.3)
    return stats.agreement_report(*long_table(vote(rng, liking)))["participant_map"]


def nearest_liked(rng: Rng) -> dict[str, Any]:
    """People agree with what is near their own place, so the middle's assertions are rejected from both sides."""
    liking = 1.5 - 1.5 * abs(rng.normal(size=(40, 1)) - rng.normal(size=100))
    return stats.agreement_report(*long_table(vote(rng, liking)))["participant_map"]


def unrelated(rng: Rng) -> ReportData:
    return stats.agreement_report(*long_table(rng.random((40, 60)) < 0.5, rng.random((40, 60)) < 0.5))


def listed(rng: Rng) -> dict[str, Any]:
    """Two camps. They differ on items 0 to 19, agree on 20 to 29, and both split evenly on the rest."""
    item, side = np.arange(40)[:, None], np.where(np.arange(60) % 2, 1.5, -1.5)
    liking = np.where(item < 20, side * (-1) ** item, np.where(item < 30, 1.2, 0))
    return stats.agreement_report(*long_table(vote(rng, liking), rng.random((40, 60)) < 0.7))[
        "participant_map"
    ]


def few_divide(rng: Rng) -> dict[str, Any]:
    """One continuum, on which only items 0 to 4 depend."""
    liking = np.where(np.arange(20)[:, None] < 5, 2 * rng.uniform(-1.7, 1.7, 120), 0)
    found = stats.agreement_report(*long_table(vote(rng, liking)))["participant_map"]
    return found["continuum"] or found


def sampled(rng: Rng, each: int, people: int = 60, items: int = 80, appeal: float = 0.8) -> dict[str, Any]:
    assertions = Assertions.draw(rng, items, appeal)
    said = vote(rng, assertions.liking(rng, people))
    report = stats.agreement_report(*long_table(said, some(rng, items, people, each)))
    return report | {"truth": assertions.chances()}


def repeated(rng: Rng, each: int, items: int, appeal: float = 0.8) -> dict[str, Any]:
    """With the correlation that a repeat of the round has on average, which is the scores' reliability."""
    report = sampled(rng, each, items=items, appeal=appeal)
    signal, noise = report["truth"].var(), (report["truth"] * (1 - report["truth"])).mean()
    return report | {"repeat": signal / (signal + noise / each), "noise": noise / signal, "each": each}


def level(report: ReportData) -> str:
    return report["verdict"]["level"]


def advice(report: ReportData, code: str) -> str:
    return next((one["text"] for one in report["verdict"]["advice"] if one["code"] == code), "")


def falls_short(report: ReportData) -> bool | None:
    if not (text := advice(report, "more_answers")).startswith("Collect about"):
        return None
    each = report["each"] + int(text.split()[2].replace(",", "")) / report["counts"]["items"]
    return 1 / (1 + report["noise"] / each) < 0.7


def two_topics(rng: Rng, votes: tuple[int, int], appeals: tuple[float, float] = (0.8, 0.8)) -> ReportData:
    first = Assertions.draw(rng, 40, 1)
    both = Assertions(np.concatenate([first.appeal * one for one in appeals]), np.tile(first.pull, (2, 1)))
    seen = some(rng, 80, 60, np.repeat(votes, 40))
    context = stats.Context(topics={item_name(one): "ab"[one // 40] for one in range(80)})
    return stats.agreement_report(*long_table(vote(rng, both.liking(rng, 60)), seen), context=context)


def topics_apart(report: ReportData) -> bool:
    one, two = (part["measures"]["division"] for part in report["topics"].values())
    return one["low"] > two["high"] or two["low"] > one["high"]


def thinly_voted(rng: Rng) -> dict[str, Any]:
    assertions = Assertions.draw(rng, 200)
    seen = some(rng, 200, 60, np.where(np.arange(200) % 5, 30, rng.integers(1, 3, 200)))
    rows = stats.agreement_scores(*long_table(vote(rng, assertions.liking(rng, 60)), seen))
    return {key: sorted(rows, key=lambda row: -row[key])[:10] for key in ("shrunk_score", "divisiveness")}


def weighted(rng: Rng, people: int, each: int) -> dict[str, Any]:
    """Half of the population is old, and leans the other way. A fifth of the sample is."""
    assertions, old, woman = (
        Assertions.draw(rng, 40),
        rng.permutation(people) < people / 5,
        rng.random(people) < 0.6,
    )
    views = rng.normal(size=(people, 1)) + np.where(old, 0.7, -0.7)[:, None]
    columns = long_table(vote(rng, assertions.liking(rng, views)), some(rng, 40, people, each))
    known = {"age": np.where(old, "old", "young"), "gender": np.where(woman, "female", "male")}
    report = stats.weight_to_population(
        stats.agreement_report(*columns),
        *columns,
        shares={"age": {"old": 0.5, "young": 0.5}, "gender": {"female": 0.51, "male": 0.49}},
        attributes={
            name: {person_name(one): str(value) for one, value in enumerate(own)}
            for name, own in known.items()
        },
    )
    return report | {"truth": (assertions.chances(mean_view=0.7) + assertions.chances(mean_view=-0.7)) / 2}


GROUPS = "The answers fall into opinion groups"
INTERVALS = [
    coverage("Division", lambda found: holds(found["measures"]["division"], division_of(found["truth"]))),
    coverage(
        "Mean share agreeing",
        lambda found: holds(found["measures"]["mean_share_agree"], found["truth"].mean()),
    ),
    coverage(
        "An item’s share agreeing",
        lambda found: intervals_hold(found["items"], "share_agree", found["truth"]),
    ),
]
STABILITY = [
    false_alarm(
        "Stable, of scores that repeat below 0.75",
        lambda found: level(found) == "reliable" if found["repeat"] < 0.75 else None,
    ),
    false_alarm(
        "Not stable, of scores that repeat above 0.7",
        lambda found: level(found) == "unreliable" if found["repeat"] > 0.7 else None,
    ),
    false_alarm("Collect about N more answers, which then repeat below 0.7", falls_short),
]

SCENARIOS = [
    *(
        Scenario(
            f"100 people, 40 items, {views}",
            partial(mapped, views=views),
            [
                power(GROUPS, lambda found: bool(found["opinion_groups"]), least=0.7)
                if "camps" in views
                else false_alarm(GROUPS, lambda found: bool(found["opinion_groups"])),
                *(
                    [
                        (power if "tendency" in views else false_alarm)(
                            "People differ mainly in how much they agree with",
                            lambda found: found["continuum"] and found["continuum"]["kind"] == "tendency",
                        )
                    ]
                    if "tendency" in views or "normal" in views
                    else []
                ),
            ],
            runs=30 if "camps" in views else 100,
            quick={"one normal continuum": 8, "two camps": 2}.get(views, 0),
        )
        for views in VIEWS
    ),
    Scenario(
        "100 people, 40 items, one continuum on which people agree with what is near them",
        nearest_liked,
        [false_alarm(GROUPS, lambda found: bool(found["opinion_groups"]))],
        runs=100,
    ),
    Scenario(
        "60 people who vote at random on 40 items",
        unrelated,
        [
            false_alarm(
                "People differ in their views",
                lambda found: bool(
                    found["participant_map"]["continuum"] or found["participant_map"]["opinion_groups"]
                ),
            ),
            false_alarm(
                "An item is judged like another",
                lambda found: [
                    any(one["beyond_chance"] for one in row["neighbours"]) for row in found["items"]
                ],
            ),
            false_alarm(
                "Stable, or shows the broad order", lambda found: level(found) in ("reliable", "tentative")
            ),
        ],
        runs=100,
    ),
    Scenario(
        "120 people on a continuum that 5 of 20 items follow",
        few_divide,
        [
            false_alarm(
                "Any other item sets people apart",
                lambda found: any(row["item"] >= "i0005" for row in found["dividing"]),
            ),
            power("An item sets people apart", lambda found: bool(found["dividing"]), 0.8),
        ],
        runs=100,
        quick=5,
    ),
    Scenario(
        "two camps of 30, which differ on half of 40 items",
        listed,
        [
            false_alarm(
                "An item divides the groups",
                lambda found: [row["item"] >= "i0020" for row in found["dividing"]],
            ),
            false_alarm(
                "An item unites the groups",
                lambda found: [not "i0020" <= row["item"] < "i0030" for row in found["uniting"]],
            ),
        ],
        runs=30,
    ),
    *(
        Scenario(
            f"80 items, {each} of 60 people on each",
            partial(sampled, each=each),
            [replace(one, most=1) for one in INTERVALS] if each == 3 else INTERVALS,
            runs=150,
            quick=10 * (each == 3),
        )
        for each in (3, 10, 60)
    ),
    Scenario(
        "100 items with 10 votes, which repeat at about 0.73",
        partial(repeated, each=10, items=100),
        STABILITY,
        runs=150,
        quick=10,
    ),
    Scenario(
        "20 items with 10 votes, which repeat at about 0.72",
        partial(repeated, each=10, items=20),
        STABILITY,
        runs=150,
    ),
    Scenario(
        "100 items with 40 votes, which repeat at 0.91",
        partial(repeated, each=40, items=100),
        [power("Stable", lambda found: level(found) == "reliable", 0.9)],
        runs=30,
    ),
    Scenario(
        "100 items with 3 votes, which repeat at 0.45",
        partial(repeated, each=3, items=100),
        [power("Not stable", lambda found: level(found) == "unreliable", 0.8)],
        runs=30,
    ),
    Scenario(
        "two topics alike, with 3 and 30 votes an item",
        partial(two_topics, votes=(3, 30)),
        [
            false_alarm("Topics differ in division", topics_apart),
            power("Collect more answers on a topic", lambda found: bool(advice(found, "weak_topic"))),
        ],
        runs=60,
    ),
    Scenario(
        "two topics with 20 votes an item, one of them more divided",
        partial(two_topics, votes=(20, 20), appeals=(0.7, 1.6)),
        [
            power("Topics differ in division", topics_apart, 0.8),
            false_alarm("Collect more answers on a topic", lambda found: bool(advice(found, "weak_topic"))),
        ],
        runs=60,
    ),
    Scenario(
        "200 items with 30 votes, but a fifth with one or two",
        thinly_voted,
        [
            false_alarm(
                f"One of these is among the ten {title}",
                lambda found, key=key: [row["judgments"] < 3 for row in found[key]],
            )
            for key, title in (("shrunk_score", "most agreed"), ("divisiveness", "most divisive"))
        ],
        runs=30,
        quick=3,
    ),
    *(
        Scenario(
            f"weighted by age and gender, {each} of {people} people on an item",
            partial(weighted, people=people, each=each),
            INTERVALS,
            runs=150,
            quick=6 * (each == 20),
        )
        for people, each in ((50, 50), (200, 20))
    ),
]
