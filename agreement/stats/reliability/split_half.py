"""Split-half reliability, and the Spearman–Brown formula that steps it up to all of the answers."""

from collections.abc import Callable, Iterable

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
Halves = Callable[[Array], tuple[Array, Array]]
"""From which columns are in one half, the items' scores in that half and in the other."""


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


def ratio_halves(net: sparse.csr_array, count: sparse.csr_array) -> Halves:
    """For scores that are `net` over `count`. Both have a row per item."""
    all_net, all_count = (side @ np.ones(net.shape[1]) for side in (net, count))

    def scores(half: Array) -> tuple[Array, Array]:
        own_net, own_count = net @ half, count @ half
        return divide(own_net, own_count), divide(all_net - own_net, (all_count - own_count).round(9))

    return scores


def correlate_halves(splits: Iterable[tuple[Array, Array]], halved: str, ranked: bool = False) -> Measures:
    """`split_half` from the two halves' scores in each split, and `split_half_spearman` too if `ranked`."""
    found = [
        (
            pearson(one, two),
            pearson(one, two, ranked=True) if ranked else np.nan,
            np.isfinite(one + two).sum(),
        )
        for one, two in splits
    ]
    r, rho, shared = np.reshape(found, (-1, 3)).T
    n = np.median(shared) if found else 0
    reason = f"Too few items have differing scores in both halves of the {halved}."
    measures = {"split_half": from_splits(r, n, reason)}
    return measures | ({"split_half_spearman": from_splits(rho, n, reason)} if ranked else {})


def halve_people(net: sparse.csr_array, count: sparse.csr_array, seed: int, splits: int = SPLITS) -> Figure:
    rng = np.random.default_rng(seed)
    halves = ((rng.permutation(net.shape[1]) % 2).astype(float) for _ in range(splits))
    return correlate_halves(map(ratio_halves(net, count), halves), "participants")["split_half"]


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
