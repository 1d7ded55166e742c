"""Tests behind the advice. Somebody, some pair of labels and some stretch of time is always the worst."""

from typing import Any

import numpy as np
import scipy

from agreement.stats.aggregation import moments
from agreement.stats.arrays import Array, Columns, divide
from agreement.stats.figures import number
from agreement.stats.inference.significance import adjust
from agreement.stats.reliability.coefficients import LabelCounts

FEWEST_COMPARED = 10
LEVEL = 0.025
"""The tests are one-sided, like one end of a 95% interval."""
SMALLEST_GAP = 0.05
"""In α's units. Among very many answers, smaller differences are significant and still not worth a look."""


def differing_annotators(tally: LabelCounts) -> Columns:
    """Per annotator: whether their answers lie further from their co-annotators' than those from each other."""
    table, people = tally.table, len(tally.table.annotators)
    if tally.reason:
        return {"differs": np.zeros(people, dtype=bool), "differs_p": np.full(people, np.nan)}
    own, size = tally.to_others(tally.distance), tally.size[tally.unit]
    gap = own - divide(np.bincount(tally.unit, own)[tally.unit] - 2 * own, size - 2)
    pair, shared_error = size == 2, np.zeros(people)
    if pair.any():
        usual, shared_error = _partners_elsewhere(table.annotator[pair], own[pair], people)
        gap[pair] = own[pair] - usual
    known = np.isfinite(gap)
    n, mean, variance = moments(table.annotator[known], gap[known], people)
    error = np.sqrt(divide(variance, n) + divide(shared_error, n**2.0))
    p = np.where(
        n >= FEWEST_COMPARED, scipy.stats.t.sf(mean / np.maximum(error, 1e-12), np.maximum(n - 1, 1)), np.nan
    )
    p = adjust(p, "holm")
    return {"differs": (p < LEVEL) & (mean > SMALLEST_GAP * tally.chance), "differs_p": p}


def _partners_elsewhere(who: Array, apart: Array, people: int) -> tuple[Array, Array]:
    """Two answers on an item differ equally, so the bar is how far the partner lies from other partners.

    Gives that bar per answer, and per annotator the variance that its error adds to the sum of their gaps.
    """
    partner = who.reshape(-1, 2)[:, ::-1].ravel()
    couples, couple, together = np.unique(who * people + partner, return_inverse=True, return_counts=True)
    one, other = np.divmod(couples, people)
    elsewhere = np.bincount(who, minlength=people)[other] - together
    usual = divide(np.bincount(who, apart, people)[other] - np.bincount(couple, apart), elsewhere)
    # Two partners can owe their bars to the same items, which then count twice.
    twice = 1 + 1 / max(len(np.unique(who)) - 2, 1)
    error = np.nan_to_num(divide(together**2 * apart.var() * twice, elsewhere))
    return usual[couple], np.bincount(one, error, people)


def confusion_p(tally: LabelCounts, pairs: list[tuple[int, int]]) -> Array:
    """Whether each pair of labels has a larger share of the disagreement than its frequency explains."""
    counts, used = tally.counts.tocsc(), np.count_nonzero(tally.totals)
    share = tally.totals / len(tally.table)
    apart = tally.disagreement(tally.distance) / (tally.size - 1)
    by_chance = 2 * (tally.counts @ (1 - share)) - tally.size * tally.chance
    p = np.full(len(pairs), np.nan)
    for place, (a, b) in enumerate(pairs if used > 2 else ()):
        first, second = counts[:, [a, b]].toarray().T
        expected = 2 * share[a] * share[b] / tally.chance
        excess = 2 * first * second / (tally.size - 1) - expected * apart
        # The share to expect comes from the same answers, so each item moves it too.
        meeting = 2 * (first * share[b] + second * share[a] - tally.size * share[a] * share[b])
        excess -= apart.sum() / by_chance.sum() * (meeting - expected * by_chance)
        # Where a pair is rare, its few cases say less about the spread than the null hypothesis does.
        variance = max(excess @ excess, expected * (1 - expected) * (apart @ apart) * 2 / tally.size.mean())
        p[place] = scipy.stats.norm.sf(divide(excess.sum(), np.sqrt(variance)))
    return np.minimum(p * used * (used - 1) / 2, 1)


def drift(tally: LabelCounts) -> dict[str, Any] | None:
    """α in the first third of the answers and in the last, and a one-sided test of a fall."""
    when = tally.table.when
    if when is None or tally.reason or len(when) < 6 * FEWEST_COMPARED:
        return None
    early, late = when < np.quantile(when, 1 / 3), when > np.quantile(when, 2 / 3)
    alpha = 1 - tally.to_others(tally.distance) / tally.chance * (1 - 1 / len(when))
    first, last = alpha[early].mean(), alpha[late].mean()
    effect = early * (alpha - first) / early.sum() - late * (alpha - last) / late.sum()
    by_item, by_person = np.bincount(tally.unit, effect), tally.crowd.influence(effect)
    error = np.sqrt(by_item @ by_item + by_person @ by_person)
    units = np.count_nonzero(np.bincount(tally.unit, early | late))
    df = min(units, tally.crowd.size if tally.crowd.sampled else units) - 1
    p = scipy.stats.t.sf((first - last) / max(error, 1e-12), max(df, 1))
    return {"first": float(first), "last": float(last), "p": number(p)}
