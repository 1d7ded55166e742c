"""Tests with their effect sizes. Each result holds `p`, or the reason why there is none."""

from typing import Any

import numpy as np

from .figures import Z95, Array, Json, divide, figure, number, undefined


def adjust(p: Array, correction: str) -> Array:
    """Holm's or Bonferroni's correction, over the tests that could be made."""
    adjusted, known = np.full(len(p), np.nan), np.flatnonzero(np.isfinite(p))
    ordered = known[np.argsort(p[known])]
    factor = np.arange(len(known), 0, -1) if correction == "holm" else len(known)
    adjusted[ordered] = np.minimum(np.maximum.accumulate(p[ordered] * factor), 1)
    return adjusted


def welch(first: tuple[Any, Any, Any], second: tuple[Any, Any, Any]) -> Json:
    """Welch's t and Hedges' g for many pairs of samples at once, each given as (n, mean, variance)."""
    from scipy.special import stdtr

    (n1, mean1, var1), (n2, mean2, var2) = first, second
    error1, error2 = divide(var1, n1), divide(var2, n2)
    varies = error1 + error2 > 1e-24
    t = divide(mean1 - mean2, np.sqrt(error1 + error2) * varies)
    df = divide((error1 + error2) ** 2, divide(error1**2, n1 - 1) + divide(error2**2, n2 - 1))
    pooled = np.sqrt(divide((n1 - 1) * var1 + (n2 - 1) * var2, n1 + n2 - 2))
    g = divide(mean1 - mean2, pooled * varies) * (1 - divide(3, 4 * (n1 + n2) - 9))
    return {"statistic": t, "df": df, "p": 2 * stdtr(df, -np.abs(t)), "effect": g}


def chi_square(tables: Array) -> Json:
    """Pearson's χ² and Cramér's V for a stack of tables, whose empty rows and columns do not count."""
    from scipy.special import chdtrc

    across, down = tables.sum(axis=2), tables.sum(axis=1)
    n = across.sum(axis=1)
    expected = divide(across[:, :, None] * down[:, None, :], n[:, None, None])
    sides = np.maximum([(across > 0).sum(axis=1) - 1, (down > 0).sum(axis=1) - 1], 0)
    df = sides.prod(axis=0)
    statistic = np.where(df > 0, np.nansum(divide((tables - expected) ** 2, expected), axis=(1, 2)), np.nan)
    return {
        "statistic": statistic,
        "df": df,
        "p": chdtrc(df, statistic),
        "effect": np.sqrt(divide(statistic, n * sides.min(axis=0))),
        "small_counts": ((expected > 0) & (expected < 5)).any(axis=(1, 2)),
    }


def result(
    test: str, effect_name: str, effect: Json, statistic: Any = None, df: Any = None, p: Any = None
) -> Json:
    return {
        "test": test,
        "statistic": number(statistic),
        "df": number(df),
        "p": number(p),
        "effect_name": effect_name,
        "effect": effect,
        "undefined": effect["undefined"],
    }


def compare_samples(first: Array, second: Array) -> list[Json]:
    """Welch's t with Hedges' g, and Mann–Whitney U with the rank-biserial correlation. Both two-sided."""
    n1, n2 = len(first), len(second)
    if min(n1, n2) < 2 or np.ptp(np.concatenate([first, second])) < 1e-12:
        reason = "A group has fewer than two people." if min(n1, n2) < 2 else "Everybody has the same mean."
        names = (("welch_t", "hedges_g"), ("mann_whitney_u", "rank_biserial"))
        return [result(test, effect, undefined(reason, n1 + n2)) for test, effect in names]
    from scipy.stats import mannwhitneyu

    t = welch((n1, first.mean(), first.var(ddof=1)), (n2, second.mean(), second.var(ddof=1)))
    g = t.pop("effect")
    half = Z95 * np.sqrt((n1 + n2) / (n1 * n2) + g**2 / (2 * (n1 + n2)))
    size = figure(g, n1 + n2, g - half, g + half)
    if not np.isfinite(g):
        size = undefined("Nobody differs from the others in their group.", n1 + n2)
    u = mannwhitneyu(first, second)
    r = 2 * u.statistic / (n1 * n2) - 1
    ends: tuple[Any, Any] = (None, None)
    if abs(r) < 1:
        ends = tuple(np.tanh(np.arctanh(r) + np.array([-Z95, Z95]) * np.sqrt((n1 + n2 + 1) / (3 * n1 * n2))))
    return [
        result("welch_t", "hedges_g", size, **t),
        result("mann_whitney_u", "rank_biserial", figure(r, n1 + n2, *ends), u.statistic, p=u.pvalue),
    ]
