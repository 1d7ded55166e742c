"""Split-half reliability, and the Spearman–Brown formula that steps it up to all of the answers."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from agreement.stats.arrays import Array, divide
from agreement.stats.figures import undefined
from agreement.stats.inference.correlation import from_splits, pearson
from agreement.stats.results import ENDS, Figure, Measures

SPLITS = 100
"""The random halvings behind a split-half figure."""
WELL_JUDGED = "spearman_brown_well_judged"
ENOUGH = 10
FEWEST_KEPT = 5


def well_judged(answers: Array, reliability: Callable[[Array], Figure]) -> Measures:
    """The measure of the items that have about as many answers as most. Nothing, if that is all of them.

    A few thin items, such as late assertions, must not decide a verdict on all.
    An item is thin below ten answers and a quarter of the usual number, which is that of the median answer's item.
    """
    if not answers.any():
        return {}
    usual = np.quantile(answers, 0.5, weights=answers, method="inverted_cdf")
    fewest = min(ENOUGH, int(np.ceil(usual / 4)))
    kept = answers >= fewest
    if not (thin := int(np.count_nonzero(answers[~kept]))) or kept.sum() < FEWEST_KEPT:
        return {}
    return {WELL_JUDGED: reliability(kept) | {"left_out": thin, "fewest": fewest}}


def halve_people(net: sparse.csr_array, count: sparse.csr_array, seed: int, splits: int = SPLITS) -> Figure:
    """Pearson's r between two random halves of the people, for scores that are `net` over `count`."""
    rng, draws, shared = np.random.default_rng(seed), [], []
    everybody = np.ones(net.shape[1])
    all_net, all_count = net @ everybody, count @ everybody
    for _ in range(splits):
        half = (rng.permutation(len(everybody)) % 2).astype(float)
        half_net, half_count = net @ half, count @ half
        rest = (all_count - half_count).round(9)
        draws.append(pearson(divide(half_net, half_count), divide(all_net - half_net, rest)))
        shared.append(np.count_nonzero(half_count * rest))
    reason = "Too few items have differing scores in both halves of the participants."
    return from_splits(np.array(draws), np.median(shared), reason)


def spearman_brown(half: Figure) -> Figure:
    """The reliability of all the answers, predicted from that of half of them: 2r / (1 + r)."""
    if half["value"] is None:
        return half.copy()
    if half["value"] <= 0:
        return {**undefined("The halves do not correlate positively.", half["n"]), "range": "spread"}
    ends = (max(half[end] or 0, 0) for end in ENDS)
    value, low, high = (2 * r / (1 + r) for r in ends)
    return half | {"value": value, "low": low, "high": high}


def step_up(single: Array | float, judgments: Array | float) -> Array:
    """Spearman–Brown: the reliability of an average, from that of one judgment. What is below 0 counts as 0."""
    single = np.clip(single, 0, 1)
    return judgments * single / (1 + (judgments - 1) * single)
