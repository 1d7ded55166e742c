"""Helpers for arrays and sparse tables, and for turning columns into plain rows."""

import gc
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import repeat
from operator import setitem
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Array = NDArray[Any]
Columns = dict[str, Any]
"""Equally long arrays or lists, by the key that each has in a row."""


def divide(top: Any, bottom: Any) -> Array:
    """The quotient, and NaN where there is nothing to divide by. `number` and `rows` turn that into None."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(np.equal(bottom, 0), np.nan, np.true_divide(top, bottom))


def plain(column: Any) -> list[Any]:
    """An array as lists of plain values, with None in place of NaN."""
    if not isinstance(column, np.ndarray):
        return column
    if column.dtype.kind == "f" and not np.isfinite(column).all():
        return np.where(np.isfinite(column), column.astype(object), np.array(None)).tolist()
    return column.tolist()


@contextmanager
def collector_paused() -> Iterator[None]:
    """For making many rows. They form no cycles, and the collector would walk all of them again and again.

    The statistics stand alone, so they cannot use `studies.db.garbage`.
    """
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


@collector_paused()
def rows(columns: Columns) -> list[Any]:
    """Columns as a table of plain rows."""
    (length,) = set(map(len, columns.values())) or {0}
    # Filling copies of an empty row, a column at a time, takes half as long as making each from its pairs.
    found = list(map(dict.copy, repeat(dict.fromkeys(columns), length)))
    for key, column in columns.items():
        deque(map(setitem, found, repeat(key), plain(column)), 0)
    return found


def largest(values: Array, count: int) -> Array:
    """The places of the largest known values, largest first; the earlier one wins a tie."""
    known = np.flatnonzero(np.isfinite(values))
    return known[np.argsort(-values[known], kind="stable")[:count]]


def crosstab(row: Array, column: Array, shape: tuple[int, int], weight: Any = None) -> sparse.csr_array:
    """The sparse table of how often each row meets each column, or of the summed weights."""
    weight = np.ones(len(row)) if weight is None else np.asarray(weight, dtype=float)
    return sparse.csr_array((weight, (row, column)), shape=shape)


def with_cells(table: sparse.csr_array, values: Array) -> sparse.csr_array:
    return sparse.csr_array((values, table.indices, table.indptr), table.shape)


def row_of_cells(table: sparse.csr_array) -> Array:
    return np.repeat(np.arange(table.shape[0]), np.diff(table.indptr))
