"""Intervals for figures whose sample is the participants, by leaving each of them out in turn."""

import numpy as np
import scipy

from agreement.stats.arrays import Array, divide
from agreement.stats.figures import figure
from agreement.stats.results import Figure


def mean_without_each(per_item: Array, without: Array, item: Array, person: Array) -> Array:
    """Per person: how a mean over items changes when they are left out.

    `without` is, for each answer, its item's value without it. NaN is an item that has no value.
    """
    before = per_item[item]
    change = np.bincount(person, np.nan_to_num(without) - np.nan_to_num(before))
    lost = np.bincount(person, np.isfinite(before) & ~np.isfinite(without))
    total, count = np.nansum(per_item), np.isfinite(per_item).sum()
    return np.nan_to_num(divide(total + change, count - lost) - divide(total, count))


def variance_of(changes: Array) -> float:
    return float(changes.var() * (len(changes) - 1)) if len(changes) else 0.0


def t_figure(
    value: float, variance: float, people: int, span: tuple[float, float], df: float | None = None
) -> Figure:
    """Student's interval, kept within the span of what the figure can be."""
    if people < 2:
        return figure(value, people)
    half = scipy.special.stdtrit(df or people - 1, 0.975) * np.sqrt(variance)
    if half < 1e-9:
        # All of these people are alike. Up to this share of their population may still be otherwise.
        half = (span[1] - span[0]) * (1 - 0.025 ** (1 / people))
    low, high = max(value - half, span[0]), min(value + half, span[1])
    return figure(value, people, min(low, value), max(high, value))
