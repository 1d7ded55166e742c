"""How far annotators mark the same characters."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from .bootstrap import Bootstrap
from .coefficients import NO_PAIRS
from .errors import DataError
from .figures import Array, Json, divide, from_draws, undefined
from .intervals import Crowd, Unseen, with_unseen
from .span_answers import Marks, Ranges, SpanAnswers, depths, merged

REASONS = {
    "boundary_f1": "Nobody has marked a span on these items.",
    "boundary_f1_matched": "No two annotators marked the same target and stance on an item.",
    "boundary_alpha": "All characters are marked, or none.",
}


def boundary_measures(answers: SpanAnswers, lengths: Mapping[str, int], seed: int) -> Json:
    """F1 and α on the characters, over items with two or more answers."""
    judged = {
        item: marks for item, marks in zip(answers.table.items, answers.by_item(), strict=True) if marks[1:]
    }
    if not judged:
        return {name: undefined(NO_PAIRS) for name in REASONS}
    per_answer = [row for item, marks in judged.items() for row in _overlaps(item, marks, lengths.get(item))]
    marked, length, both, either, matched_both, matched_either = np.array(per_answer, dtype=float).T
    table = answers.table.only(np.bincount(answers.table.item)[answers.table.item] > 1)
    n, unit = len(judged), np.unique(table.item, return_inverse=True)[1]
    bootstrap, crowd, size = Bootstrap(n, seed, smooth=True), Crowd(table, seed), np.bincount(unit)[unit]

    def mean(column: Array) -> Array:
        return bootstrap.totals(np.bincount(unit, column)) / n

    def coefficient(name: str, apart: Array, expected: Array, adds: Array, least: float) -> Json:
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
    if judged.keys() - lengths.keys():
        return found | {"boundary_alpha": undefined("The lengths of the texts are not known.", n)}
    ones, characters, share = mean(marked), mean(length), marked.sum() / max(length.sum(), 1)
    expected = divide(ones * (characters - ones), characters - 1 / n)
    adds = either / (size - 1) * (1 - 2 * share) + length * share**2
    return found | {
        "boundary_alpha": coefficient("boundary_alpha", (either - both) / (size - 1), expected, adds, -np.inf)
    }


def _overlaps(item: str, marks: list[Marks], length: int | None) -> list[list[float]]:
    """Per answer: its marked characters, the text's, and `_shared` on anything and on the same target and stance."""
    anything = [merged(one for ranges in answer.ranges.values() for one in ranges) for answer in marks]
    if length is not None and any(ranges and ranges[-1][1] > length for ranges in anything):
        raise DataError(f"A span on item {item!r} ends after its {length} characters.")
    rows = [
        [_size(own), length or 0, *found, 0, 0]
        for own, found in zip(anything, _shared(anything), strict=True)
    ]
    agreeing: dict[tuple[str, str], dict[int, Ranges]] = defaultdict(dict)
    for place, answer in enumerate(marks):
        for target, stance in answer.stances.items():
            agreeing[target, stance][place] = answer.ranges[target]
    for group in agreeing.values():
        for place, (both, either) in zip(group, _shared(list(group.values())), strict=True):
            rows[place][4] += both
            rows[place][5] += either
    return rows


def _size(ranges: Ranges) -> int:
    return sum(end - start for start, end in ranges)


def _shared(per_annotator: list[Ranges]) -> list[tuple[float, float]]:
    """For each annotator, summed over the others: the characters that both marked, and the mean of their numbers."""
    pieces, sizes = depths(per_annotator), list(map(_size, per_annotator))
    overlapping, total = [(start, end, depth - 1) for start, end, depth in pieces if depth > 1], sum(sizes)
    return [
        (
            sum(
                (end - start) * others for a, b in own for start, end, others in overlapping if a <= start < b
            ),
            (size * (len(sizes) - 2) + total) / 2,
        )
        for own, size in zip(per_annotator, sizes, strict=True)
    ]
