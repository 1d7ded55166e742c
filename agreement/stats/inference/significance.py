"""Tests with their effect sizes. Each result holds `p`, or the reason why there is none."""

import gc
from typing import Any

import numpy as np
import scipy

from agreement.stats.arrays import Array, Columns, divide
from agreement.stats.figures import Z95, figure, number, undefined
from agreement.stats.results import Figure, SignificanceTest


def adjust(p: Array, correction: str) -> Array:
    """Holm's or Bonferroni's correction, over the tests that could be made."""
    from statsmodels.stats.multitest import multipletests

    adjusted, known = np.full(len(p), np.nan), np.isfinite(p)
    if known.any():
        # Holm's method calls the garbage collector, which would walk all of the input on every call.
        gc.freeze()
        try:
            adjusted[known] = multipletests(p[known], method=correction)[1]
        finally:
            gc.unfreeze()
    return adjusted


def welch(first: tuple[Any, Any, Any], second: tuple[Any, Any, Any]) -> Columns:
    """Welch's t and Hedges' g for many pairs of samples at once, each given as (n, mean, variance)."""
    (n1, mean1, var1), (n2, mean2, var2) = first, second
    error1, error2 = divide(var1, n1), divide(var2, n2)
    # SciPy does not return the degrees of freedom, and takes one where they are undefined.
    df = divide((error1 + error2) ** 2, divide(error1**2, n1 - 1) + divide(error2**2, n2 - 1))
    varies = error1 + error2 > 1e-24
    with np.errstate(divide="ignore", invalid="ignore"):
        t, p = scipy.stats.ttest_ind_from_stats(
            mean1, np.sqrt(var1), n1, mean2, np.sqrt(var2), n2, equal_var=False
        )
    pooled = np.sqrt(divide((n1 - 1) * var1 + (n2 - 1) * var2, n1 + n2 - 2))
    g = divide(mean1 - mean2, pooled * varies) * (1 - divide(3, 4 * (n1 + n2) - 9))
    t, p = np.where(varies, t, np.nan), np.where(varies & np.isfinite(df), p, np.nan)
    return {"statistic": t, "df": df, "p": p, "effect": g}


def chi_square(tables: Array) -> Columns:
    """Pearson's χ² and Cramér's V for a stack of tables, whose empty rows and columns do not count."""
    across, down = tables.sum(axis=2), tables.sum(axis=1)
    n = across.sum(axis=1)
    expected = divide(across[:, :, None] * down[:, None, :], n[:, None, None])
    sides = np.maximum([(across > 0).sum(axis=1) - 1, (down > 0).sum(axis=1) - 1], 0)
    df, statistic = sides.prod(axis=0), np.full(len(tables), np.nan)
    if (tested := df > 0).any():
        # `chi2_contingency` takes one table, without empty rows. A cell of 1 where 1 is expected adds nothing.
        cells = (
            np.where(expected > 0, one, 1)[tested].reshape(tested.sum(), -1) for one in (tables, expected)
        )
        statistic[tested] = scipy.stats.chisquare(*cells, axis=1).statistic
    return {
        "statistic": statistic,
        "df": df,
        "p": scipy.stats.chi2.sf(statistic, df),
        "effect": np.sqrt(divide(statistic, n * sides.min(axis=0))),
        "small_counts": ((expected > 0) & (expected < 5)).any(axis=(1, 2)),
    }


def result(
    test: str, effect_name: str, effect: Figure, statistic: Any = None, df: Any = None, p: Any = None
) -> SignificanceTest:
    return {
        "test": test,
        "statistic": number(statistic),
        "df": number(df),
        "p": number(p),
        "effect_name": effect_name,
        "effect": effect,
        "undefined": effect["undefined"],
    }


def compare_samples(first: Array, second: Array) -> list[SignificanceTest]:
    """Welch's t with Hedges' g, and Mann–Whitney U with the rank-biserial correlation. Both two-sided."""
    n1, n2 = len(first), len(second)
    if min(n1, n2) < 2 or np.ptp(np.concatenate([first, second])) < 1e-12:
        reason = "A group has fewer than two people." if min(n1, n2) < 2 else "Everybody has the same mean."
        names = (("welch_t", "hedges_g"), ("mann_whitney_u", "rank_biserial"))
        return [result(test, effect, undefined(reason, n1 + n2)) for test, effect in names]
    t = welch((n1, first.mean(), first.var(ddof=1)), (n2, second.mean(), second.var(ddof=1)))
    g = t.pop("effect")
    half = Z95 * np.sqrt((n1 + n2) / (n1 * n2) + g**2 / (2 * (n1 + n2)))
    size = figure(g, n1 + n2, g - half, g + half)
    if not np.isfinite(g):
        size = undefined("Nobody differs from the others in their group.", n1 + n2)
    u = scipy.stats.mannwhitneyu(first, second)
    r = 2 * u.statistic / (n1 * n2) - 1
    ends: tuple[Any, Any] = (None, None)
    if abs(r) < 1:
        ends = tuple(np.tanh(np.arctanh(r) + np.array([-Z95, Z95]) * np.sqrt((n1 + n2 + 1) / (3 * n1 * n2))))
    return [
        result("welch_t", "hedges_g", size, **t),
        result("mann_whitney_u", "rank_biserial", figure(r, n1 + n2, *ends), u.statistic, p=u.pvalue),
    ]
