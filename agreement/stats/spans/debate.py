"""How much of a debate its specific targets capture (Wojatzki and Zesch 2016)."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from agreement.stats.arrays import Array
from agreement.stats.figures import share_figure, undefined
from agreement.stats.judgments import Column, check_lengths, encode_ids
from agreement.stats.results import Measures

POLAR = ("favor", "against")
NO_STANCE = "none"
TIE = 1e-6
Specific = Sequence[Mapping[str, str]]


def coverage(overall: Column, specific: Specific, polar: Collection[str] = POLAR) -> Measures:
    """The share of items with a specific target: `coverage` among all, `coverage_polar` among polar ones.

    Per item, `overall` is its stance on the debate, and `specific` maps targets to stances.

    >>> coverage(["favor", "against"], [{"cost": "favor"}, {}])["coverage"]["value"]
    0.5
    """
    check_lengths(overall=overall, specific=specific)
    covered = [any(stance != NO_STANCE for stance in stances.values()) for stances in specific]
    taking_sides = [has for has, stance in zip(covered, overall, strict=True) if stance in polar]
    return {
        "coverage": share_figure(sum(covered), len(covered), "No item has a gold stance yet."),
        "coverage_polar": share_figure(sum(taking_sides), len(taking_sides), "No item has a polar stance."),
    }


def topicality(
    overall: Column, specific: Specific, *, folds: int = 10, held_out_by: Column | None = None, seed: int = 0
) -> Measures:
    """Cross-validated accuracy of logistic regression from the `specific` stances to the `overall` one.

    With `held_out_by` (a thread or video per item), each of those is left out in turn instead of the `folds`.
    `topicality_baseline` is the accuracy of always giving the most common stance.

    >>> topicality(["favor", "against"] * 10, [{"cost": "favor"}, {}] * 10)["topicality"]["value"]
    1.0
    """
    check_lengths(overall=overall, specific=specific, threads=held_out_by)
    n, stance = len(overall), encode_ids(overall, "overall stance")[1]
    code_of: dict[tuple[tuple[str, str], ...], int] = {}
    alike = [code_of.setdefault(tuple(stances.items()), len(code_of)) for stances in specific]
    features = [{repr(pair): 1 for pair in pairs if pair[1] != NO_STANCE} for pairs in code_of]
    baseline = share_figure(max(Counter(overall).values(), default=0), n, "No item has a gold stance yet.")
    if held_out_by is None:
        # Dealing the shuffled items out stance by stance gives stratified folds, however rare a stance is.
        fold = np.argsort(np.argsort(stance + np.random.default_rng(seed).random(n))) % max(folds, 1)
    else:
        fold = encode_ids(held_out_by, "thread")[1]
    reason = None
    if n < 20:
        reason = "Topicality takes at least 20 items with a gold stance."
    elif not stance.any() or not any(features):
        reason = "Topicality takes two overall stances and a specific target."
    elif not fold.any():
        reason = "Cross-validation takes at least two parts."
    if reason:
        return {"topicality": undefined(reason, n), "topicality_baseline": baseline}

    from sklearn.feature_extraction import DictVectorizer

    _, first, case = np.unique(np.array(alike) * n + stance, return_index=True, return_inverse=True)
    x, y = DictVectorizer().fit_transform(features)[np.array(alike)[first]], stance[first]
    hits = sum(
        int((_guesses(x, y, case[fold != held])[case] == stance)[fold == held].sum())
        for held in np.unique(fold)
    )
    return {"topicality": share_figure(hits, n, ""), "topicality_baseline": baseline}


def _guesses(x: Any, y: Array, known: Array) -> Array:
    """For each distinct case, from a model of the `known` items, which are given by their cases."""
    from sklearn.linear_model import LogisticRegression

    cases, weight = np.unique(known, return_counts=True)
    if not np.ptp(y[cases]):
        return np.full(len(y), y[cases[0]])
    model = LogisticRegression(max_iter=1000).fit(x[cases], y[cases], weight)
    second, best = np.sort(model.predict_proba(x))[:, -2:].T
    if (best - second).min() < TIE:
        # Rounding breaks a tie, and does so otherwise with weights than with a row for each item.
        model.fit(x[known], y[known])
    return model.predict(x)
