"""How close the judgments come to their crowd's truth."""

import numpy as np

from agreement import stats
from agreement.stats.bws.choices import counting_columns, encode_choices
from agreement.stats.bws.weighted import weighted_scores
from agreement.stats.figures import wilson
from benchmarks.adaptive.crowds import CLICKERS, MINORITY, STANCES, Crowd, Judgment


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


def score_labels(crowd: Crowd, judgments: list[Judgment]) -> dict[str, float]:
    """The accuracy of the majority. A tie counts as a draw among the leading labels."""
    votes = np.zeros((len(crowd.truth), len(STANCES)))
    for one in judgments:
        votes[one.shown[0], STANCES.index(one.value["stance"])] += 1
    leading = votes == votes.max(axis=1, keepdims=True)
    right = leading[np.arange(len(votes)), crowd.truth] / leading.sum(axis=1)
    return {"judgments": len(judgments), "accuracy": right.mean(), "α": alpha(judgments)}


def alpha(judgments: list[Judgment]) -> float:
    rows = [(str(one.shown[0]), str(one.person), one.value["stance"]) for one in judgments]
    return stats.krippendorff_alpha(*map(list, zip(*rows, strict=True)))["value"]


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
