"""A figure: a value with its interval and sample size, or the reason why there is none."""

import math
from collections import deque
from collections.abc import Mapping
from itertools import repeat
from operator import setitem
from typing import Any

import numpy as np
from numpy.typing import NDArray

from agreement.stats.collector import collector_paused

Array = NDArray[Any]
Json = dict[str, Any]

Z95 = 1.959963984540054
SPLITS = 100
"""The random halvings behind a split-half figure."""


def number(value: Any) -> float | None:
    """A plain float, or None for whatever JSON cannot hold."""
    return float(value) if value is not None and math.isfinite(value) else None


def figure(value: Any, n: Any, low: Any = None, high: Any = None) -> Json:
    return {"value": number(value), "low": number(low), "high": number(high), "n": int(n), "undefined": None}


def undefined(reason: str, n: Any = 0) -> Json:
    return {**figure(None, n), "undefined": reason}


def from_draws(values: Array, n: int, reason: str = "There are too few answers.") -> Json:
    """The first value with the middle 95% of the others, which are its bootstrap draws."""
    value, draws = values[0], values[1:][np.isfinite(values[1:])]
    if not np.isfinite(value):
        return undefined(reason, n)
    if n < 2 or len(draws) < len(values) / 2:
        return figure(value, n)
    low, high = np.quantile(draws, [0.025, 0.975])
    return figure(value, n, min(low, value), max(high, value))


def from_splits(correlations: Array, n: Any, reason: str) -> Json:
    """Split-half draws averaged through Fisher's z. Their range is a spread, not a confidence interval."""
    draws = correlations[np.isfinite(correlations)]
    if len(draws) == 0 or len(draws) < len(correlations) / 2:
        return {**undefined(reason, n), "range": "spread"}
    value = np.tanh(np.arctanh(np.clip(draws, -1 + 1e-12, 1 - 1e-12)).mean()).clip(draws.min(), draws.max())
    low, high = np.quantile(draws, [0.025, 0.975])
    return {**figure(value, n, min(low, value), max(high, value)), "range": "spread", "draws": len(draws)}


def spearman_brown(half: Json) -> Json:
    """The reliability of all the answers, predicted from that of half of them: 2r / (1 + r)."""
    if half["undefined"]:
        return dict(half)
    if half["value"] <= 0:
        return {**undefined("The halves do not correlate positively.", half["n"]), "range": "spread"}
    ends = {key: max(half[key], 0) for key in ("value", "low", "high")}
    return {**half, **{key: 2 * r / (1 + r) for key, r in ends.items()}}


def step_up(single: Array | float, judgments: Array | float) -> Array:
    """Spearman–Brown: the reliability of an average, from that of one judgment. What is below 0 counts as 0."""
    single = np.clip(single, 0, 1)
    return judgments * single / (1 + (judgments - 1) * single)


def divide(top: Any, bottom: Any) -> Array:
    """The quotient, and NaN where there is nothing to divide by. `number` and `rows` turn that into None."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(np.equal(bottom, 0), np.nan, np.true_divide(top, bottom))


def wilson(hits: Any, n: Any) -> tuple[Array, Array]:
    """Wilson's 95% interval for a share, which is NaN of no answers."""
    from statsmodels.stats.proportion import proportion_confint

    share = divide(hits, n)
    with np.errstate(divide="ignore", invalid="ignore"):
        low, high = proportion_confint(np.clip(share, 0, 1) * n, np.asarray(n, dtype=float), method="wilson")
    # Rounding can leave a share of 0 or 1 just outside its own interval.
    return np.clip(low, 0, share), np.clip(high, share, 1)


def share_figure(hits: Any, n: int, reason: str) -> Json:
    return figure(hits / n, n, *wilson(hits, n)) if n else undefined(reason)


def pearson(x: Array, y: Array, ranked: bool = False) -> float:
    """Pearson's r, or Spearman's ρ if `ranked`, where both are known. NaN below three points or if flat."""
    both = np.isfinite(x) & np.isfinite(y)
    x, y = x[both], y[both]
    if len(x) < 3 or np.ptp(x) < 1e-12 or np.ptp(y) < 1e-12:
        return math.nan
    if ranked:
        from scipy.stats import rankdata

        x, y = rankdata(x), rankdata(y)
    x, y = x - x.mean(), y - y.mean()
    return max(-1.0, min(1.0, float(x @ y / math.sqrt((x @ x) * (y @ y)))))


def correlation(x: Array, y: Array, ranked: bool = False, n: int | None = None) -> Json:
    """A correlation over items, with Fisher's interval (widened for ranks, after Bonett and Wright 2000)."""
    n = int((np.isfinite(x) & np.isfinite(y)).sum()) if n is None else n
    r = pearson(x, y, ranked)
    if n < 3:
        return undefined("Fewer than three items have both scores.", n)
    if math.isnan(r):
        return undefined("The scores on one side do not vary.", n)
    if n == 3 or abs(r) == 1:
        return figure(r, n)
    half = Z95 * math.sqrt((1 + r**2 / 2 if ranked else 1) / (n - 3))
    return figure(r, n, math.tanh(math.atanh(r) - half), math.tanh(math.atanh(r) + half))


def plain(column: Any) -> list[Any]:
    """An array as lists of plain values, with None in place of NaN."""
    if not isinstance(column, np.ndarray):
        return column
    if column.dtype.kind == "f" and not np.isfinite(column).all():
        return np.where(np.isfinite(column), column.astype(object), np.array(None)).tolist()
    return column.tolist()


@collector_paused()
def rows(columns: Mapping[str, Any]) -> list[Json]:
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
