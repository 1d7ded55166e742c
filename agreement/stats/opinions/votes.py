"""What a matrix of votes says: each item's score, how divided people are, and whether that would repeat.

The matrix is items × people, with +1 and −1. Where people have `Weights`, each vote counts by its owner's.
"""

import numpy as np
from scipy import sparse

from agreement.stats.arrays import Array, Columns, divide, row_of_cells
from agreement.stats.figures import figure, undefined, wilson
from agreement.stats.groups.raking import Weights
from agreement.stats.inference.correlation import from_splits
from agreement.stats.inference.jackknife import mean_without_each, t_figure, variance_of
from agreement.stats.reliability.split_half import halve_people, spearman_brown, well_judged
from agreement.stats.results import Figure, Measures

IMAGINED_VOTES = 4
"""Split evenly, they keep an item with a vote or two from heading a list."""


def score_columns(votes: sparse.csr_array, weights: Weights | None = None) -> Columns:
    """With weights, an item's number of votes is Kish's effective one."""
    weight = np.ones(votes.shape[1]) if weights is None else weights.by_person
    asked = abs(votes)
    total, net = asked @ weight, votes @ weight
    score = np.clip(divide(net, total), -1, 1)
    share = np.clip(divide((total + net) / 2, total), 0, 1)
    n = np.nan_to_num(divide(total**2, asked @ weight**2))
    agree = n * share
    low, high = wilson(agree, n)
    return {
        "agreement_score": score,
        "agreement_score_low": 2 * low - 1,
        "agreement_score_high": 2 * high - 1,
        "share_agree": share,
        "share_agree_low": low,
        "share_agree_high": high,
        "shrunk_score": score * n / (n + IMAGINED_VOTES),
        "divisiveness": 4 * (agree + 1) * (n - agree + 1) / ((n + 2) * (n + 3)),
    }


def vote_measures(votes: sparse.csr_array, seed: int, weights: Weights | None = None) -> Measures:
    half = split_half(votes, seed, weights)
    return {"split_half": half, "spearman_brown": spearman_brown(half), **_over_items(votes, weights)}


def well_judged_measure(votes: sparse.csr_array, seed: int, weights: Weights | None = None) -> Measures:
    return well_judged(
        np.diff(votes.indptr), lambda kept: spearman_brown(split_half(votes[kept], seed, weights))
    )


def split_half(votes: sparse.csr_array, seed: int, weights: Weights | None = None) -> Figure:
    active = np.flatnonzero(np.bincount(votes.indices, minlength=votes.shape[1]))
    if len(active) < 2 or votes.shape[0] < 3:
        return from_splits(np.zeros(0), 0, "Split-half reliability takes two people and three items.")
    net = votes[:, active]
    if weights is not None:
        net = net @ sparse.diags_array(weights.by_person[active])
    return halve_people(net, abs(net), seed)


def _over_items(votes: sparse.csr_array, weights: Weights | None) -> Measures:
    """Means over these items. The intervals hold for the people that the participants were drawn from."""
    if not votes.nnz:
        names = ("division", "polarization", "judgments_per_item", "mean_agreement_score", "mean_share_agree")
        return {name: undefined("Nobody has agreed or disagreed yet.") for name in names}
    item, person, items = row_of_cells(votes), votes.indices, votes.shape[0]
    own = np.ones(votes.nnz) if weights is None else weights.by_person[person]
    # Per vote, then per item: the number, the weight, the weight that agrees, and the squared weight.
    cells = np.array([np.ones(votes.nnz), own, own * (votes.data > 0), own**2])
    sums = np.array([np.bincount(item, one, items) for one in cells])
    rest, active = sums[:, item] - cells, np.flatnonzero(np.bincount(person))
    people, df = len(active), None if weights is None else weights.degrees_of_freedom(active)

    def variance(per_item: Array, without: Array) -> float:
        changes = mean_without_each(per_item, without, item, person)[active]
        return variance_of(changes if weights is None else weights.unexplained(changes, active))

    share, division = _share(sums), _division(sums)
    mean, spread = float(np.nanmean(share)), variance(share, _share(rest))
    found = undefined("No item has two votes yet.")
    if np.isfinite(division).any():
        by_people = variance(division, _division(rest))
        by_people = max(by_people - _counted_twice(sums, division), by_people / 2)
        found = t_figure(float(np.nanmean(division)), by_people, people, (0, 1), df)
    scored = int(np.count_nonzero(sums[0]))
    return {
        "division": found,
        "polarization": figure(1 - np.nanmean(np.abs(2 * share - 1)), people),
        "judgments_per_item": figure(votes.nnz / scored, scored),
        "mean_agreement_score": t_figure(2 * mean - 1, 4 * spread, people, (-1, 1), df),
        "mean_share_agree": t_figure(mean, spread, people, (0, 1), df),
    }


def _share(sums: Array) -> Array:
    n, weight, agree, _ = sums
    return divide(agree, weight * (n > 0))


def _division(sums: Array) -> Array:
    """Twice the share of an item's pairs of people who differ: 4a(n − a) / (n(n − 1)) for a of n agreeing."""
    n, weight, agree, squares = sums
    return np.maximum(divide(4 * agree * (weight - agree), (weight**2 - squares) * (n > 1)), 0)


def _counted_twice(sums: Array, division: Array) -> float:
    """The variance that belongs to pairs of people, which a jackknife counts for each of the two.

    It is 32 p²(1 − p)² / (n(n − 1)) on an item (Efron and Stein 1981). Below four votes an item cannot
    estimate that, and the mean division stands in.
    """
    known = np.isfinite(division)
    n, share = sums[0, known], _share(sums)[known]
    a, b = n * share, n * (1 - share)
    own = divide(16 * a * np.maximum(a - 1, 0) * b * np.maximum(b - 1, 0), n * (n - 1) * (n - 2) * (n - 3))
    squared = np.where(n > 3, own, min(division[known].mean(), 1) ** 2)
    return float((2 * squared / (n * (n - 1))).sum() / len(n) ** 2)
