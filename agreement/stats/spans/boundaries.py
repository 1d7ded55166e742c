"""How far annotators mark the same characters."""

from collections.abc import Mapping

import numpy as np

from agreement.stats.arrays import Array, divide
from agreement.stats.errors import DataError
from agreement.stats.figures import from_draws, undefined
from agreement.stats.inference.bootstrap import Bootstrap
from agreement.stats.inference.intervals import Crowd, Unseen, with_unseen
from agreement.stats.reliability.coefficients import NO_PAIRS
from agreement.stats.results import Figure, Measures
from agreement.stats.spans.answers import SpanAnswers
from agreement.stats.spans.ranges import Ranges

REASONS = {
    "boundary_f1": "Nobody has marked a span on these items.",
    "boundary_f1_matched": "No two annotators marked the same target and stance on an item.",
    "boundary_alpha": "All characters are marked, or none.",
}


def boundary_measures(answers: SpanAnswers, lengths: Mapping[str, int], seed: int) -> Measures:
    """F1 and α on the characters, over items with two or more answers."""
    paired = np.bincount(answers.table.item)[answers.table.item] > 1
    if not paired.any():
        return {name: undefined(NO_PAIRS) for name in REASONS}
    table = answers.table.only(paired)
    length = np.array([lengths.get(item, np.nan) for item in table.items], dtype=float)[answers.table.item]
    per_answer = _overlaps(answers, np.where(paired, length, np.nan))
    marked, both, either, matched_both, matched_either = (column[paired] for column in per_answer)
    length = length[paired]
    unit = np.unique(table.item, return_inverse=True)[1]
    n = int(unit[-1]) + 1
    bootstrap, crowd, size = Bootstrap(n, seed, smooth=True), Crowd(table, seed), np.bincount(unit)[unit]

    def mean(column: Array) -> Array:
        return bootstrap.totals(np.bincount(unit, column)) / n

    def coefficient(name: str, apart: Array, expected: Array, adds: Array, least: float) -> Figure:
        """`apart` and `adds` are each answer's part of the observed and the expected disagreement."""
        if not expected[0] > 0:
            return undefined(REASONS[name], n)
        observed, per_unit = mean(apart), np.bincount(unit, np.abs(adds))
        typical = per_unit[per_unit > 0].mean()
        draws = with_unseen(observed, expected, n, Unseen(typical * 2 / size.mean(), typical, typical), seed)
        if crowd.sampled:
            # Each pair's part is split between its two answers, and goes wholly when one is left out.
            excess = apart - observed[0] / expected[0] * adds
            on_item = np.bincount(unit, excess)[unit]
            after = np.where(size > 2, (on_item - 2 * excess) * divide(size - 1, size - 2), 0)
            draws = crowd.widen(draws, (on_item - after) / (n * expected[0]))
        return from_draws(np.maximum(draws, least), n)

    found = {
        name: coefficient(name, pairs - shared, mean(pairs), pairs, 0)
        for name, shared, pairs in (
            ("boundary_f1", both, either),
            ("boundary_f1_matched", matched_both, matched_either),
        )
    }
    if np.isnan(length).any():
        return found | {"boundary_alpha": undefined("The lengths of the texts are not known.", n)}
    ones, characters, share = mean(marked), mean(length), marked.sum() / max(length.sum(), 1)
    expected = divide(ones * (characters - ones), characters - 1 / n)
    adds = either / (size - 1) * (1 - 2 * share) + length * share**2
    return found | {
        "boundary_alpha": coefficient("boundary_alpha", (either - both) / (size - 1), expected, adds, -np.inf)
    }


def _overlaps(answers: SpanAnswers, length: Array) -> list[Array]:
    """Per answer: its marked characters, and `_shared` on anything and on the same target and stance."""
    table, marks = answers.table, answers.marks
    anything = marks.ranges.pooled(marks.answer).covered()
    if len(beyond := anything.owner[anything.end > length[anything.owner]]):
        item = table.items[table.item[beyond[0]]]
        raise DataError(f"A span on item {item!r} ends after its {length[beyond[0]]:.0f} characters.")
    same = (table.item[marks.answer] * len(marks.targets) + marks.target) * len(marks.stances) + marks.stance
    matched = _shared(marks.ranges, np.unique(same, return_inverse=True)[1])
    return [
        anything.sizes(len(table)),
        *_shared(anything, table.item),
        *(np.bincount(marks.answer, column, len(table)) for column in matched),
    ]


def _shared(ranges: Ranges, group: Array) -> tuple[Array, Array]:
    """Per owner, summed over the rest of its group: the characters that both marked, and the mean of their counts."""
    size = ranges.sizes(len(group))
    both = np.bincount(ranges.owner, ranges.pooled(group).overlaps(), len(group))
    return both, (size * (np.bincount(group)[group] - 2) + np.bincount(group, size)[group]) / 2
