"""The intervals in reports on labels and ratings, and the comparison of a model with people."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from agreement import stats
from agreement.stats.reliability.stand_ins import stand_in_agreement
from agreement.stats.results import ReportData

from .coders import Design, truths
from .frame import Claim, Scenario, coverage, false_alarm, holds, power

NAMES = {
    "krippendorff_alpha": "α",
    "percent_agreement": "Observed agreement",
    "fleiss_kappa": "Fleiss’ κ",
    "cohen_kappa": "Cohen’s κ",
    "cohen_kappa_quadratic": "Cohen’s κ, quadratic",
    "gwet_ac1": "Gwet’s AC1",
    "mean": "Mean rating",
    "label_alpha": "α of one label",
    "specific_agreement": "Specific agreement",
    "pair": "κ of a pair",
    "with_rest": "Agreement with the rest",
    "stretch": "α over time",
}


def column(row: dict[str, Any], name: str) -> dict[str, Any]:
    return {"low": row[f"{name}_low"], "high": row[f"{name}_high"]}


def intervals(report: ReportData, name: str) -> tuple[list[dict[str, Any]], str]:
    """The intervals of one kind in a report, and the true figure that they are about."""
    if name == "pair":
        return [column(row, "cohen_kappa") for row in report["pairwise"]["pairs"]], "cohen_kappa"
    if name == "with_rest":
        return [column(row, "agreement_with_rest") for row in report["annotators"]], "percent_agreement"
    if name == "stretch":
        return [row["measures"]["krippendorff_alpha"] for row in report["over_time"]], "krippendorff_alpha"
    if name in ("label_alpha", "specific_agreement"):
        return [report["labels"]["1"]["measures"][name.replace("label", "krippendorff")]], name
    return [report["measures"][name]], name


def covering(
    when: str, design: Design, *names: str, few: bool = False, runs: int = 300, quick: int = 0
) -> Scenario:
    def simulate(rng: Generator) -> ReportData:
        study = design.draw(rng)
        if not names:
            return {"measures": {"krippendorff_alpha": study.alpha()}}
        return study.report(order=range(study.who.size))

    def claim(name: str) -> Claim:
        def covered(report: ReportData) -> list[bool | None]:
            figures, truth = intervals(report, name)
            return [holds(one, truths(design)[truth]) for one in figures]

        return coverage(NAMES[name], covered, few)

    return Scenario(
        when, simulate, list(map(claim, ("krippendorff_alpha", *names))), runs if names else 600, quick
    )


def item_scores(design: Design) -> Callable[[Generator], dict[str, list[bool | None]]]:
    def simulate(rng: Generator) -> dict[str, list[bool | None]]:
        study, many = design.draw(rng), np.tile(np.arange(1000), (design.items, 1))
        everybody = design.answers(rng, study.place, many)
        found = stats.scale_scores(*study.columns, question=design.question)
        return {
            name: [holds(column(row, name), one) for row, one in zip(found, truth, strict=True)]
            for name, truth in (("mean", everybody.mean(axis=1)), ("median", np.median(everybody, axis=1)))
        }

    return simulate


def two_questions(items: int, related: float, skew: float = 0) -> Callable[[Generator], dict[str, Any]]:
    """The test of a cross-table. On the `related` share of the items, the second question repeats the first."""

    def simulate(rng: Generator) -> dict[str, Any]:
        first, second = (Design(items, 1, 1, skew=skew).draw(rng) for _ in range(2))
        second = replace(second, said=np.where(rng.random((items, 1)) < related, first.said, second.said))
        columns = [one + two for one, two in zip(first.columns, second.columns, strict=True)]
        return stats.labels_report(*columns, asked=["a"] * items + ["b"] * items)["cross_tables"][0]["test"]

    return simulate


def stand_in(design: Design, noisier: float = 1) -> Callable[[Generator], dict[str, Any]]:
    def simulate(rng: Generator) -> dict[str, Any]:
        study = design.draw(rng)
        own = design.answers(rng, study.place, np.zeros((design.items, 1), dtype=int), noisier)
        people = {str(item): list(map(str, said)) for item, said in enumerate(study.said)}
        model = {str(item): str(said[0]) for item, said in enumerate(own)}
        return stand_in_agreement(people, model, design.level, design.question.labels)["krippendorff_alpha"]

    return simulate


def like_a_person(when: str, design: Design, quick: int = 0) -> Scenario:
    claims = [
        false_alarm(DIFFERS, lambda found: not holds(found["difference"], 0)),
        coverage("α of a model with a person", lambda found: holds(found["model"], design.alpha or 0)),
    ]
    return Scenario(when, stand_in(design), claims, 400, quick)


DIFFERS = "A model agrees less, or more, than people do"
ITEM_MEAN = coverage("An item’s mean", lambda found: found["mean"])
RELATED = "Two questions are related"
NO_RELATION = [
    false_alarm(RELATED, lambda test: None if test["p"] is None else test["p"] < 0.05),
    coverage("Cramér’s V", lambda test: holds(test["effect"], 0), few=True),
]
OF_LABELS = ("percent_agreement", "fleiss_kappa", "gwet_ac1", "label_alpha", "specific_agreement")
RATERS = Design(100, 3, 3, 0.6, level="interval")

SCENARIOS = [
    covering("2 coders, 10 items, α 0.9", Design(10, alpha=0.9), "cohen_kappa", "pair", few=True, quick=25),
    covering("2 coders, 30 items", Design(30), *OF_LABELS, "cohen_kappa", "pair"),
    covering("3 coders, 30 items, α 0.9", Design(30, 3, 3, 0.9), few=True),
    covering("3 coders, 200 items", Design(200, 3, 3), *OF_LABELS, "pair", "with_rest", "stretch"),
    covering(
        "2 coders, 60 items, one label on 93%",
        Design(60, alpha=0.6, labels=2, skew=1.6),
        "specific_agreement",
        few=True,
    ),
    covering(
        "2 raters, 30 items, interval α 0.8",
        Design(30, alpha=0.8, level="interval"),
        "cohen_kappa_quadratic",
        "mean",
    ),
    covering("3 raters, 15 items, ordinal", Design(15, 3, 3, level="ordinal")),
    covering("5 of 20 equal people, 100 items", Design(100, 20, 5), "pair", "with_rest", few=True, runs=100),
    covering("2 of 40 equal people, 200 items", Design(200, 40, 2)),
    covering("5 of a crowd of 40, 500 items", Design(500, 40, 5, 0.55, crowd=True), *OF_LABELS, quick=15),
    covering("5 of a crowd of 40, 50 items", Design(50, 40, 5, 0.55, crowd=True)),
    covering("2 of a crowd of 40, 500 items", Design(500, 40, 2, 0.55, crowd=True)),
    covering(
        "3 of a crowd of 35 raters, 500 items", Design(500, 35, 3, 0.55, level="interval", crowd=True), "mean"
    ),
    Scenario("100 items with 3 ratings", item_scores(RATERS), [ITEM_MEAN], 30, quick=3),
    Scenario("100 items with 2 ratings", item_scores(replace(RATERS, each=2)), [ITEM_MEAN], 30),
    Scenario(
        "100 items with 10 ratings from a crowd",
        item_scores(replace(RATERS, people=40, each=10, crowd=True)),
        [ITEM_MEAN, coverage("An item’s median", lambda found: found["median"], few=True)],
        30,
    ),
    Scenario("unrelated questions, 100 items", two_questions(100, 0), NO_RELATION),
    Scenario(
        "unrelated questions with rare labels, 40 items", two_questions(40, 0, 1.6), NO_RELATION, quick=15
    ),
    Scenario(
        "questions related at V 0.3, 200 items",
        two_questions(200, 0.3),
        [
            power(RELATED, lambda test: test["p"] < 0.05, 0.8),
            coverage("Cramér’s V", lambda test: holds(test["effect"], 0.3)),
        ],
    ),
    like_a_person("a model like a person, 2 coders, 20 items", Design(20), quick=30),
    like_a_person("a model like a person, 3 raters, 100 items", RATERS),
    Scenario(
        "a model with three times the noise, 3 coders, 100 items",
        stand_in(Design(100, 3, 3), 3),
        [power(DIFFERS, lambda found: found["difference"]["high"] < 0, 0.8)],
    ),
]
