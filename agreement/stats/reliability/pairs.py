"""Cohen's κ: agreement between two particular annotators."""

from typing import Any

import numpy as np

from agreement.stats.arrays import Array, crosstab, divide, largest, rows
from agreement.stats.figures import Z95, from_draws, undefined
from agreement.stats.inference.bootstrap import Bootstrap
from agreement.stats.inference.intervals import with_unseen
from agreement.stats.judgments import CodedJudgments
from agreement.stats.reliability.coefficients import MOST_LABELS_RESAMPLED, NO_PAIRS, ONE_LABEL, LabelCounts
from agreement.stats.reliability.distances import NOMINAL, Distance, absolute, squared
from agreement.stats.results import Measures

MOST_ANNOTATORS = 40
MOST_LABELS = 30
NO_NAMES = "It is not known who gave which answer."


def _weightings(table: CodedJudgments) -> dict[str, Distance]:
    found = {"cohen_kappa": NOMINAL}
    if table.points is not None:
        found["cohen_kappa_linear"] = absolute(table.points)
        found["cohen_kappa_quadratic"] = squared(table.points)
    return found


def cohen_measures(tally: LabelCounts) -> Measures:
    """Cohen 1960 and, on a scale, 1968: 1 − observed / expected distance, with each person's own shares."""
    table, labels = tally.table, len(tally.totals)
    people = np.count_nonzero(np.bincount(table.annotator))
    reason = tally.reason
    if table.anonymous:
        reason = NO_NAMES
    elif people > 2:
        reason = f"Cohen's κ is for exactly two annotators, and there are {people}."
    elif labels > MOST_LABELS_RESAMPLED:
        reason = f"Cohen's κ is for categories, and there are {labels:,} different values. Use α."
    if reason:
        return {name: undefined(reason, tally.n) for name in _weightings(table)}
    first, second = table.value[::2], table.value[1::2]
    bootstrap = Bootstrap(tally.n, tally.seed, patterns=first * labels + second, smooth=True)
    ones, twos = (bootstrap.totals(crosstab(tally.unit[::2], v, tally.counts.shape)) for v in (first, second))
    found = {}
    for name, distance in _weightings(table).items():
        expected = ((ones @ distance.matrix(labels)) * twos).sum(axis=1) / tally.n**2
        observed = bootstrap.totals(distance.between(first, second)) / tally.n
        draws = with_unseen(observed, expected, tally.n, tally.unseen(distance), tally.seed)
        found[name] = from_draws(draws, tally.n, ONE_LABEL)
    return found


def pairwise_table(tally: LabelCounts) -> dict[str, Any]:
    """Every pair among the busiest annotators that shares an item."""
    table, labels = tally.table, len(tally.totals)
    work = np.bincount(table.annotator, minlength=len(table.annotators))
    people = int(np.count_nonzero(work))
    if table.anonymous:
        return {"annotators": [], "pairs": [], "left_out": 0, "undefined": NO_NAMES}
    if not tally.n or labels > MOST_LABELS:
        reason = f"There are more than {MOST_LABELS} different values." if tally.n else NO_PAIRS
        return {"annotators": [], "pairs": [], "left_out": people, "undefined": reason}
    chosen = np.sort(largest(work, min(people, MOST_ANNOTATORS)))
    kept = np.isin(table.annotator, chosen)
    column = np.searchsorted(chosen, table.annotator[kept]) * labels + table.value[kept]
    said = crosstab(tally.unit[kept], column, (tally.n, len(chosen) * labels))
    met = (said.T @ said).toarray().reshape(len(chosen), labels, len(chosen), labels).transpose(0, 2, 1, 3)
    first, second = np.nonzero(np.triu(met.sum(axis=(2, 3)), 1))
    shared = met[first, second].sum(axis=(1, 2))
    shares = met[first, second] / shared[:, None, None]
    names = np.array(table.annotators, dtype=object)[chosen]
    columns = {
        "first": names[first],
        "second": names[second],
        "n": shared.astype(int),
        "percent_agreement": np.trace(shares, axis1=1, axis2=2),
    }
    # Each end of the interval allows for items that two people with few in common have not met yet.
    pooled = tally.totals / len(table)
    disputed = np.outer(pooled, pooled) * (1 - np.eye(labels))
    disputed = 1.5 * disputed / max(disputed.sum(), 1e-12)
    agreed = np.diag(pooled > 0) / np.count_nonzero(pooled)
    for name, distance in _weightings(table).items():
        kappa, (low, below), (high, above) = (
            _kappas(met[first, second] + more, distance.matrix(labels)) for more in (0, disputed, agreed)
        )
        columns[name], known = kappa[0], np.where(shared > 1, kappa[0], np.nan)
        columns[f"{name}_low"] = np.clip(low - Z95 * below, -1, known)
        columns[f"{name}_high"] = np.clip(high + Z95 * above, known, 1)
    left_out = people - len(chosen)
    return {"annotators": names.tolist(), "pairs": rows(columns), "left_out": left_out, "undefined": None}


def _kappas(tables: Array, apart: Array) -> tuple[Array, Array]:
    """κ for a stack of confusion tables, with the standard error of Fleiss, Cohen and Everitt 1969."""
    n = tables.sum(axis=(1, 2))
    shares = tables / n[:, None, None]
    to_second, to_first = shares.sum(axis=1) @ apart, shares.sum(axis=2) @ apart
    expected = (shares.sum(axis=2) * to_second).sum(axis=1)
    ratio = divide((shares * apart).sum(axis=(1, 2)), expected)
    influence = apart - ratio[:, None, None] * (to_second[:, :, None] + to_first[:, None, :])
    variance = (shares * influence**2).sum(axis=(1, 2)) - (shares * influence).sum(axis=(1, 2)) ** 2
    return 1 - ratio, divide(np.sqrt(np.maximum(variance, 0) / n), expected)
