"""Tests between two groups on each person's mean, which must not mistake other items for other views."""

import numpy as np
import scipy

from agreement.stats.arrays import Array, divide
from agreement.stats.figures import figure, number, undefined
from agreement.stats.inference.permutation import Cells
from agreement.stats.inference.significance import compare_samples, result, welch
from agreement.stats.results import GroupComparison, SignificanceTest

MIX_LEVEL = 0.1


def compare_means(
    one: Cells, two: Cells, shared: Array, outcomes: list[str], own_items: bool
) -> GroupComparison:
    """`tests`, and as `tests_basis` the items that they rest on: `shared`, `own` or `different`."""
    basis = "own" if own_items else "shared" if len(shared) else "different"
    if basis == "shared":
        one, two = (cells.only(np.isin(cells.item, shared)) for cells in (one, two))
    tests: list[SignificanceTest] = []
    for column, name in enumerate(outcomes):
        x, y = (cells.worth[:, [column]].toarray().ravel() for cells in (one, two))
        if basis == "shared":
            x, y = _without_mix(one, two, x, y)
        first, second = _means(one.person, x), _means(two.person, y)
        found = compare_samples(first, second)
        if basis == "different" and not found[0]["undefined"]:
            found = _over_people_and_items(
                found[0], [first, second, _means(one.item, x), _means(two.item, y)]
            )
        mean1, mean2 = (number(divide(side.sum(), len(side))) for side in (first, second))
        tests += [{"outcome": name, "first": mean1, "second": mean2, **test} for test in found]
    return {"tests": tests, "tests_basis": basis}


def _means(owner: Array, x: Array) -> Array:
    n = np.bincount(owner)
    return np.bincount(owner, x)[n > 0] / n[n > 0]


def _moments(values: Array) -> tuple[int, float, float]:
    return len(values), values.mean(), values.var(ddof=1) if len(values) > 1 else np.nan


def _without_mix(one: Cells, two: Cells, x: Array, y: Array) -> tuple[Array, Array]:
    """Where one group more often met the items that everybody rates high, answers count from their item's mean.

    Otherwise they stay as they are: an item's mean is noisy, and taking it out makes people look too alike.
    """
    item, both = np.concatenate([one.item, two.item]), np.concatenate([x, y])
    usual = divide(np.bincount(item, both), np.bincount(item)) - both.mean()
    expected = [_moments(_means(cells.person, usual[cells.item]).round(12)) for cells in (one, two)]
    p = welch(*expected)["p"]
    if abs(expected[0][1] - expected[1][1]) < 1e-9 or p > MIX_LEVEL:
        return x, y
    return x - usual[one.item], y - usual[two.item]


def _over_people_and_items(by_people: SignificanceTest, means: list[Array]) -> list[SignificanceTest]:
    """Welch's t with the items as a second sample, after Clark's min F′ (1973)."""
    people = by_people["effect"]["n"]
    reason = "The groups share no item, and this test cannot allow for that."
    ranks = result("mann_whitney_u", "rank_biserial", undefined(reason, people))
    if min(map(len, means)) < 2:
        return [result("welch_t", "hedges_g", undefined(reason, people)), ranks]
    n, mean, variance = np.array([_moments(values) for values in means]).T
    errors = variance / n
    df = errors.sum() ** 2 / (errors**2 / (n - 1)).sum()
    t, g = (mean[0] - mean[1]) / np.sqrt(errors.sum()), by_people["effect"]["value"] or 0
    pooled = np.sqrt(((n - 1) * variance)[:2].sum() / (people - 2))
    half = scipy.special.stdtrit(df, 0.975) * np.sqrt(errors.sum() / pooled**2 + g**2 / (2 * people))
    effect = figure(g, people, g - half, g + half)
    return [result("welch_t", "hedges_g", effect, t, df, 2 * scipy.special.stdtr(df, -abs(t))), ranks]
