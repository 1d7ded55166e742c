"""What two groups would look like if people belonged to them by chance.

People are shuffled with all of their answers, so whatever ties one person's answers together is kept.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from agreement.stats.arrays import Array, crosstab, divide, row_of_cells
from agreement.stats.inference.bootstrap import blocks
from agreement.stats.inference.correlation import from_splits, pearson
from agreement.stats.results import Figure

SHUFFLES = (99, 999)
AFFORDED = 100_000_000
"""Shuffles times answers, over all pairs of groups."""
CORRELATED = 39


@dataclass(frozen=True)
class Cells:
    """A row per person and item. `worth` is rows × outcomes: 1 for the label given, or the rating."""

    item: Array
    person: Array
    worth: sparse.csr_array

    def only(self, keep: Array) -> "Cells":
        return Cells(self.item[keep], self.person[keep], self.worth[keep])


def shuffles_for(answers: int) -> int:
    return int(np.clip(AFFORDED // max(answers, 1), *SHUFFLES))


class Shuffled:
    """Two groups' answers on the `shared` items. Column 0 of `first` says who is in the first group."""

    def __init__(self, one: Cells, two: Cells, shared: Array, shuffles: int, seed: int) -> None:
        item = np.searchsorted(shared, np.concatenate([one.item, two.item]))
        people, person = np.unique(np.concatenate([one.person, two.person]), return_inverse=True)
        worth = sparse.vstack([one.worth, two.worth], format="csr")
        self.asked = crosstab(item, person, (len(shared), len(people)))
        row, self.outcomes = row_of_cells(worth), worth.shape[1]
        # A row for each item and outcome that occurs.
        self.keys, key = np.unique(item[row] * self.outcomes + worth.indices, return_inverse=True)
        self.sums = crosstab(key, person[row], (len(self.keys), len(people)), worth.data)
        first = np.isin(people, one.person).astype(np.float32)
        drawn = np.random.default_rng(seed).permuted(np.tile(first, (shuffles, 1)), axis=1)
        self.first = np.ascontiguousarray(np.vstack([first, drawn]).T)

    def gaps(self) -> tuple[Array, Array]:
        """Per item its widest gap between the groups, and the widest of all items: as found, then per shuffle.

        A gap is squared and in units of its variance under shuffling, which for two labels is about χ².
        Welch's t would not do: a small group that happens to agree makes it infinite.
        """
        item = self.keys // self.outcomes
        n = self.asked.sum(axis=1)[item]
        mean = self.sums.sum(axis=1) / n
        spread = (self.sums.power(2).sum(axis=1) - n * mean**2) / (n * (n - 1))
        varies = np.flatnonzero(spread > 1e-12 * (1 + mean**2))
        found, widest = np.full(self.asked.shape[0], np.nan), np.zeros(self.first.shape[1])
        for block in blocks(len(varies), self.first.shape[1]):
            rows = varies[block]
            asked = self.asked[item[rows]]
            centred = sparse.diags_array(spread[rows] ** -0.5) @ (self.sums[rows] - asked * mean[rows, None])
            inside = asked.astype(np.float32) @ self.first
            gap = (centred.astype(np.float32) @ self.first) ** 2
            gap /= np.maximum(inside * (n[rows, None].astype(np.float32) - inside), 1)
            np.fmax.at(found, item[rows], gap[:, 0])
            widest = np.maximum(widest, gap.max(axis=0))
        return found, widest

    def correlation(self) -> Figure:
        """Pearson's r between the item scores of shuffled groups. Their range is a spread."""
        shape, everybody = (self.asked.shape[0], self.outcomes), np.ones(len(self.first))
        n, total, draws = self.asked @ everybody, np.zeros(shape), []
        total.flat[self.keys] = self.sums @ everybody
        for first in self.first.T[1 : CORRELATED + 1]:
            inside, own = self.asked @ first, np.zeros(shape)
            own.flat[self.keys] = self.sums @ first
            both = (inside > 0) & (inside < n)
            x, y = own[both] / inside[both, None], (total - own)[both] / (n - inside)[both, None]
            draws.append(pearson(centred_scores(x), centred_scores(y)))
        return from_splits(
            np.array(draws), shape[0], "Too few items have differing scores in shuffled groups."
        )


def centred_scores(scores: Array) -> Array:
    """Centred per outcome, or a label that is common everywhere would pass for agreement about items."""
    return (scores - divide(scores.sum(axis=0), len(scores))).ravel().round(12)


def family_p(gaps: list[tuple[Array, Array]]) -> list[Array]:
    """For each pair of groups and item: how often shuffling gave as wide a gap on any item of any pair.

    This is the max-T test (Westfall and Young 1993). Each pair's gaps are standardised first, so that the
    wild gaps of a tiny group do not drown those between large ones.
    """
    scales = [(widest.mean(), max(widest.std(), 0.1 * widest.mean(), 1e-9)) for _, widest in gaps]
    scaled = [[(side - mean) / sd for side in pair] for pair, (mean, sd) in zip(gaps, scales, strict=True)]
    by_chance = np.sort(np.max([widest[1:] for _, widest in scaled], axis=0))
    reached = [len(by_chance) - np.searchsorted(by_chance, found - 1e-3) for found, _ in scaled]
    return [
        np.where(np.isfinite(found), (1 + count) / (1 + len(by_chance)), np.nan)
        for (found, _), count in zip(scaled, reached, strict=True)
    ]
