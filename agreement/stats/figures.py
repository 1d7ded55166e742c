"""A figure: a value with its interval and sample size, or the reason why there is none."""

import math
from typing import Any

import numpy as np

from agreement.stats.arrays import Array, divide
from agreement.stats.results import Figure

Z95 = 1.959963984540054


def number(value: Any) -> float | None:
    """A plain float, or None for whatever JSON cannot hold."""
    return float(value) if value is not None and math.isfinite(value) else None


def figure(value: Any, n: Any, low: Any = None, high: Any = None) -> Figure:
    return {"value": number(value), "low": number(low), "high": number(high), "n": int(n), "undefined": None}


def undefined(reason: str, n: Any = 0) -> Figure:
    return {**figure(None, n), "undefined": reason}


def from_draws(values: Array, n: int, reason: str = "There are too few answers.") -> Figure:
    """The first value with the middle 95% of the others, which are its bootstrap draws."""
    value, draws = values[0], values[1:][np.isfinite(values[1:])]
    if not np.isfinite(value):
        return undefined(reason, n)
    if n < 2 or len(draws) < len(values) / 2:
        return figure(value, n)
    low, high = np.quantile(draws, [0.025, 0.975])
    return figure(value, n, min(low, value), max(high, value))


def wilson(hits: Any, n: Any) -> tuple[Array, Array]:
    """Wilson's 95% interval for a share, which is NaN of no answers."""
    from statsmodels.stats.proportion import proportion_confint

    share = divide(hits, n)
    with np.errstate(divide="ignore", invalid="ignore"):
        low, high = proportion_confint(np.clip(share, 0, 1) * n, np.asarray(n, dtype=float), method="wilson")
    # Rounding can leave a share of 0 or 1 just outside its own interval.
    return np.clip(low, 0, share), np.clip(high, share, 1)


def share_figure(hits: Any, n: int, reason: str) -> Figure:
    return figure(hits / n, n, *wilson(hits, n)) if n else undefined(reason)
