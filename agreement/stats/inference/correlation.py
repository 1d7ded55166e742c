"""Correlations with their intervals, and the mean of many."""

import math
from typing import Any

import numpy as np

from agreement.stats.arrays import Array
from agreement.stats.figures import Z95, figure, undefined
from agreement.stats.results import Figure


def from_splits(correlations: Array, n: Any, reason: str) -> Figure:
    """Split-half draws averaged through Fisher's z. Their range is a spread, not a confidence interval."""
    draws = correlations[np.isfinite(correlations)]
    if len(draws) == 0 or len(draws) < len(correlations) / 2:
        return {**undefined(reason, n), "range": "spread"}
    value = np.tanh(np.arctanh(np.clip(draws, -1 + 1e-12, 1 - 1e-12)).mean()).clip(draws.min(), draws.max())
    low, high = np.quantile(draws, [0.025, 0.975])
    return {**figure(value, n, min(low, value), max(high, value)), "range": "spread", "draws": len(draws)}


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


def correlation(x: Array, y: Array, ranked: bool = False, n: int | None = None) -> Figure:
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
