"""Each method beside its fixed design. Rows are (design, the budget or depth that names the point, figures)."""

from collections.abc import Iterator

import numpy as np

from agreement import stats
from agreement.stats.choices import counting_columns, encode_choices
from agreement.stats.figures import wilson
from agreement.stats.weighted import weighted_scores
from benchmarks.adaptive.collecting import Judgment, collect
from benchmarks.adaptive.crowds import CLICKERS, MINORITY, STANCES, Crowd

Row = tuple[str, float | str, dict[str, float]]


def best_worst(crowd: Crowd, seed: int) -> Iterator[Row]:
    classic = collect(crowd, seed, "bws", judgments_per_unit=8, settings={"tuples_per_item": 1.5})
    for each in (1, 2, 3, 4, 6, 8):
        yield "Classic, counted", each, score_rankings(crowd, classic.first(each), counted=True)
        yield "Classic, weighted model", each, score_rankings(crowd, classic.first(each))
    once = collect(crowd, seed, "bws", judgments_per_unit=1, settings={"tuples_per_item": 4})
    yield "Fixed, each tuple once", 1600, score_rankings(crowd, once.judgments)
    adaptive = collect(crowd, seed, "bws", settings={"design": "adaptive", "budget": 1600})
    for spent in (600, 800, 1000, 1200, 1400, 1600):
        yield "Adaptive", spent, score_rankings(crowd, adaptive.judgments[:spent])


def score_rankings(crowd: Crowd, judgments: list[Judgment], *, counted: bool = False) -> dict[str, float]:
    choices = encode_choices(
        [[f"i{item}" for item in one.shown] for one in judgments],
        *([one.value[end] for one in judgments] for end in ("best", "worst")),
        [str(one.person) for one in judgments],
        None,
        [f"i{item}" for item in range(len(crowd.truth))],
    )
    truth = crowd.truth[[int(key[1:]) for key in choices.items]]
    if counted:
        scores = np.nan_to_num(counting_columns(choices)["counting_score"])
        return {"judgments": len(judgments), "r": np.corrcoef(scores, truth)[0, 1]}
    found, people = weighted_scores(choices), [int(name) for name in choices.annotators]
    scores, ends = np.nan_to_num(found.scores), found.columns()
    r = np.corrcoef(scores, truth)[0, 1]
    standardised = (truth - truth.mean()) / truth.std() * scores.std() + scores.mean()
    inside = (ends["model_score_low"] <= standardised) & (standardised <= ends["model_score_high"])
    return {
        "judgments": len(judgments),
        "r": r,
        "r²": r**2,
        "reliability": found.reliability()["value"],
        "covered": inside.mean(),
        "clickers’ weight": found.weights[CLICKERS[people]].mean(),
        "minority’s weight": found.weights[MINORITY[people]].mean(),
    }


def labels(crowd: Crowd, seed: int) -> Iterator[Row]:
    fixed = collect(crowd, seed, "stance", judgments_per_unit=7)
    for each in (2, 3, 4, 5, 7):
        yield "Fixed", each, score_labels(crowd, fixed.first(each))
    for each in (2.75, 3.25, None):
        rule = {"budget": each and int(each * len(crowd.truth))}
        judgments, full = collect(crowd, seed, "stance", judgments_per_unit=7, adaptive=rule)
        sample = {"α at full depth": _alpha([one for one in judgments if one.shown[0] in full])}
        yield "Adaptive", each or "no budget", score_labels(crowd, judgments) | sample


def score_labels(crowd: Crowd, judgments: list[Judgment]) -> dict[str, float]:
    """The accuracy of the majority. A tie counts as a draw among the leading labels."""
    votes = np.zeros((len(crowd.truth), len(STANCES)))
    for one in judgments:
        votes[one.shown[0], STANCES.index(one.value["stance"])] += 1
    leading = votes == votes.max(axis=1, keepdims=True)
    right = leading[np.arange(len(votes)), crowd.truth] / leading.sum(axis=1)
    return {"judgments": len(judgments), "accuracy": right.mean(), "α": _alpha(judgments)}


def _alpha(judgments: list[Judgment]) -> float:
    rows = [(str(one.shown[0]), str(one.person), one.value["stance"]) for one in judgments]
    return stats.krippendorff_alpha(*map(list, zip(*rows, strict=True)))["value"]


def agreement(crowd: Crowd, seed: int) -> Iterator[Row]:
    fixed = collect(crowd, seed, "agreement", judgments_per_unit=40)
    for each in (15, 20, 25, 30, 35, 39):
        yield "Fixed", each, score_votes(crowd, fixed.first(each))
    for precision in (0.2, 0.15):
        adaptive = collect(crowd, seed, "agreement", judgments_per_unit=40, adaptive={"precision": precision})
        yield "Adaptive", precision, score_votes(crowd, adaptive.judgments)


def score_votes(crowd: Crowd, judgments: list[Judgment]) -> dict[str, float]:
    items = [one.shown[0] for one in judgments]
    agree, votes = np.bincount(items, [one.value["agree"] for one in judgments]), np.bincount(items)
    low, high = wilson(agree, votes)
    return {
        "judgments": len(judgments),
        "widest ±": (high - low).max() / 2,
        "RMSE": np.sqrt(np.mean((agree / votes - crowd.truth) ** 2)),
        "covered": np.mean((low - 1e-9 <= crowd.truth) & (crowd.truth <= high + 1e-9)),
    }
