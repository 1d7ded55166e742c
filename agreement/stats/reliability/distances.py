"""How far apart two answers are, at each level of measurement."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from agreement.stats.arrays import Array, divide, row_of_cells
from agreement.stats.inference.bootstrap import blocks
from agreement.stats.judgments import CodedJudgments


@dataclass(frozen=True)
class Distance:
    """`between` takes two arrays of label codes. `shortcut` does `within` without forming pairs.

    `to_all_shortcut` does so for `to_all` alone.
    """

    between: Callable[[Array, Array], Array]
    shortcut: Callable[[sparse.csr_array], Array] | None = None
    to_all_shortcut: Callable[[Array], Array] | None = None

    def within(self, counts: sparse.csr_array) -> Array:
        """For each stored cell of a table of label counts: its distance to all answers in its row, summed."""
        if self.shortcut:
            return self.shortcut(counts)
        row, widths = row_of_cells(counts), np.diff(counts.indptr)
        summed = np.zeros(counts.nnz)
        for block in blocks(counts.nnz, widths.max(initial=1)):
            width = widths[row[block]]
            cell = np.repeat(np.arange(len(width)), width)
            other = np.arange(len(cell)) + (counts.indptr[row[block]] - (np.cumsum(width) - width))[cell]
            apart = self.between(counts.indices[block][cell], counts.indices[other])
            summed[block] = np.bincount(cell, apart * counts.data[other])
        return summed

    def to_all(self, totals: Array) -> Array:
        """For each label that occurs: its summed distance to answers with these totals per label."""
        if self.to_all_shortcut:
            return self.to_all_shortcut(totals)
        row = sparse.csr_array(totals[None, :])
        return np.bincount(row.indices, self.within(row), len(totals))

    def matrix(self, size: int) -> Array:
        first, second = np.divmod(np.arange(size * size), size)
        return self.between(first, second).reshape(size, size)


NOMINAL = Distance(
    lambda a, b: (a != b).astype(float),
    lambda counts: counts.sum(axis=1)[row_of_cells(counts)] - counts.data,
)


def squared(points: Array) -> Distance:
    def by_moments(counts: sparse.csr_array) -> Array:
        row, size, x = row_of_cells(counts), counts.sum(axis=1), points[counts.indices]
        off = (x - divide(counts @ points, size)[row]) ** 2
        return size[row] * off + np.bincount(row, counts.data * off)[row]

    return Distance(lambda a, b: (points[a] - points[b]) ** 2, by_moments)


def absolute(points: Array) -> Distance:
    return Distance(lambda a, b: np.abs(points[a] - points[b]))


def for_level(table: CodedJudgments, totals: Array) -> Distance:
    """Krippendorff's metric. The ordinal one is the squared difference of mid-ranks among `totals`."""
    points = table.points
    if points is None:
        return NOMINAL
    if table.level == "ordinal":
        return squared(np.cumsum(totals) - totals / 2)
    if table.level == "ratio":
        return Distance(lambda a, b: np.nan_to_num(divide(points[a] - points[b], points[a] + points[b])) ** 2)
    return squared(points)
