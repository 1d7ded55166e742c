"""A seeded bootstrap for statistics that are functions of sums over units."""

from typing import Any

import numpy as np
from scipy import sparse

from agreement.stats.arrays import Array, crosstab

DRAWS = 1000
MOST_CLASSES = 2000
CELLS_AT_ONCE = 2_000_000


class Bootstrap:
    """Resamples `count` units.

    Units that share a pattern are drawn together, which is the ordinary bootstrap, only quicker. Beyond
    2,000 patterns the units are dealt into 2,000 random blocks, and those are drawn: sums over independent
    units then vary as before, at a cost that no longer grows with the study.

    A `smooth` bootstrap is Rubin's Bayesian one. It weights units instead of drawing them, so no draw lacks
    the few that have a rare label.
    """

    def __init__(self, count: int, seed: int, patterns: Array | None = None, smooth: bool = False) -> None:
        rng = np.random.default_rng(seed)
        member, sizes = np.arange(count), np.ones(count, dtype=int)
        if patterns is not None:
            _, member, sizes = np.unique(patterns, return_inverse=True, return_counts=True)
        classes = min(len(sizes), MOST_CLASSES)
        if len(sizes) > MOST_CLASSES:
            member = rng.permutation(count) % classes
        self.weights = np.ones((DRAWS + 1, classes))
        if smooth and count:
            sizes = sizes if classes == len(sizes) else np.ones(classes, dtype=int)
            drawn = rng.standard_gamma(sizes if sizes.max() > 1 else 1, (DRAWS, classes))
            self.weights[1:] = drawn * (sizes.sum() / drawn.sum(axis=1, keepdims=True)) / sizes
        elif classes == len(sizes) < count:
            self.weights[1:] = rng.multinomial(count, sizes / count, DRAWS) / sizes
        else:
            picks = rng.integers(max(classes, 1), size=(DRAWS, classes)) + classes * np.arange(DRAWS)[:, None]
            self.weights[1:] = np.bincount(picks.ravel(), minlength=DRAWS * classes).reshape(DRAWS, classes)
        self.pool = crosstab(member, np.arange(count), (classes, count))

    def totals(self, per_unit: Any) -> Array:
        """Sums over units (the first axis): as observed in row 0, then for each draw."""
        pooled = self.pool @ per_unit
        if sparse.issparse(pooled) and pooled.nnz > pooled.shape[0] * pooled.shape[1] / 20:
            pooled = pooled.toarray()
        return self.weights @ pooled


def blocks(length: int, width: int) -> list[slice]:
    """Slices of `length` rows, each small enough to hold densely at that width."""
    step = max(1, CELLS_AT_ONCE // max(width, 1))
    return [slice(start, min(start + step, length)) for start in range(0, length, step)]
