"""Answers that mark spans, encoded, and their gold."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count, islice
from operator import lt
from typing import Any, Final

import numpy as np

from agreement.stats import judgments
from agreement.stats.aggregation import majority_columns, majority_of
from agreement.stats.arrays import Array, collector_paused, crosstab, rows
from agreement.stats.errors import DataError
from agreement.stats.judgments import CodedJudgments, Column, Question, Values, check_lengths, encode
from agreement.stats.results import ItemRow
from agreement.stats.spans.debate import NO_STANCE
from agreement.stats.spans.ranges import Ranges

FLAGS_TO_EXCLUDE = 2
KEYS = ("start", "end", "target", "stance")
OVERALL_GOLD: Final = ("label", "model_label", "model_confidence", "posterior")
WHOLE = (int, np.integer)
LAST_OFFSET = 2**31
Spans = Sequence[Sequence[Mapping[str, Any]]]
Pairs = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Marks:
    """A row for each answer and target that it marks, sorted by both. The rows own the `ranges`, which are merged.

    `stance` is a code of `stances`, where the first is none. Several stances on one target are joined by a plus.
    """

    targets: list[str]
    stances: list[str]
    answer: Array
    target: Array
    stance: Array
    ranges: Ranges


@dataclass(frozen=True)
class SpanAnswers:
    """`table` has a row per answer, whose value is its place in `said`; `overall` has the stances.

    `said` lists each sequence of (target, stance) that occurs. `flags` has the rows that raise any.
    """

    table: CodedJudgments
    overall: CodedJudgments
    said: list[Pairs]
    marks: Marks
    flags: dict[int, list[str]]
    spans: int


@collector_paused()
def span_gold(
    items: Column,
    annotators: Column,
    stances: Values,
    spans: Spans,
    flags: Sequence[Column] | None = None,
    *,
    min_share: float = 0.0,
    all_items: Column = (),
) -> list[ItemRow]:
    """Per item: the majority's overall `label`, its `span_targets` with their evidence, or why it is `excluded`.

    The columns are those of `spans_report`. A majority needs `min_share` of an item's answers.

    >>> span = {"start": 0, "end": 4, "target": "cost", "stance": "against"}
    >>> span_gold(["a"], ["ann"], ["against"], [[span]])[0]["span_targets"][0]["evidence"]
    [{'start': 0, 'end': 4}]
    """
    given = judgments.encode_rows(items, annotators, None, all_items)
    answers = encode_spans(given, stances, spans, flags, Question(min_share=min_share))
    return with_span_gold(rows(majority_columns(answers.overall, min_share)), answers, min_share)


def encode_spans(
    given: CodedJudgments, stances: Values, spans: Spans, flags: Sequence[Column] | None, question: Question
) -> SpanAnswers:
    """`given` is what `encode_rows` made of the items and annotators."""
    check_lengths(items=given.item, stances=stances, spans=spans, flags=flags)
    table = given.standing()
    current = np.full(len(given), None)
    current[table.value] = np.fromiter(stances, object, len(stances))[table.value]
    overall = judgments.with_values(given, current.tolist(), question)
    sizes = np.fromiter(map(len, spans), int, len(spans))
    start, end, targets, stances_of_spans = _columns(spans)
    # The spans are read in the order in which they were given, which is the order of their memory.
    code_of: dict[Pairs, int] = defaultdict(count().__next__)
    pairs = zip(targets, stances_of_spans, strict=True)
    said = np.array([code_of[tuple(islice(pairs, size))] for size in sizes.tolist()], dtype=int)
    row = np.full(len(given), -1)
    row[table.value] = np.arange(len(table))
    raised = sorted((row[place], own) for place, own in enumerate(flags or ()) if own and row[place] >= 0)
    return SpanAnswers(
        replace(table, value=said[table.value]),
        replace(overall, repeats=table.repeats),
        list(code_of),
        _marks(Ranges(np.repeat(row, sizes), start, end), targets, stances_of_spans),
        {answer: sorted(set(own)) for answer, own in raised},
        int(sizes[table.value].sum()),
    )


def _columns(spans: Spans) -> tuple[Array, Array, list[str], list[str]]:
    every = list(chain.from_iterable(spans))
    columns: list[list[Any]] = [[span.get(key) for span in every] for key in KEYS]
    start, end, targets, stances = columns
    if not (
        {*map(type, start), *map(type, end)} <= {int}
        and {*targets, *stances}.isdisjoint((None, ""))
        and all(map(lt, start, end))
        and 0 <= min(start, default=0) <= max(end, default=0) <= LAST_OFFSET
    ):
        _check_each(spans)
    return np.array(start, dtype=int), np.array(end, dtype=int), targets, stances


def _check_each(spans: Spans) -> None:
    for number, own in enumerate(spans, 1):
        for span in own:
            if missing := [key for key in KEYS if span.get(key) in (None, "")]:
                raise DataError(f"A span in judgment {number} has no {missing[0]}.")
            start, end = span["start"], span["end"]
            if not (isinstance(start, WHOLE) and isinstance(end, WHOLE) and 0 <= start < end <= LAST_OFFSET):
                raise DataError(f"A span in judgment {number} cannot run from {start!r} to {end!r}.")


def _marks(spans: Ranges, target_names: Column, stance_names: Column) -> Marks:
    """A span belongs to its answer's row, or to -1 if a later answer has replaced that."""
    (targets, target), (stances, stance) = encode(target_names), encode(stance_names)
    width, kept = max(len(targets), 1), spans.owner >= 0
    marks, mark = np.unique((spans.owner * width + target)[kept], return_inverse=True)
    given, names = crosstab(mark, stance[kept], (len(marks), len(stances))), np.array(stances, dtype=object)
    joined = names[given.indices[given.indptr[:-1]]]
    for one in np.flatnonzero(np.diff(given.indptr) > 1):
        joined[one] = "+".join(names[given.indices[given.indptr[one] : given.indptr[one + 1]]])
    labels, code = encode(joined.tolist(), [NO_STANCE])
    ranges = replace(spans.only(kept), owner=mark).covered()
    return Marks(targets, labels, *np.divmod(marks, width), code, ranges)


def with_span_gold(item_rows: list[ItemRow], answers: SpanAnswers, min_share: float) -> list[ItemRow]:
    item = answers.table.item
    sizes = np.bincount(item, minlength=len(item_rows))
    for row, size in zip(item_rows, sizes.tolist(), strict=True):
        row |= {"judgments": size, "flags": {}, "excluded": None, "span_targets": []}
    raised = defaultdict(list)
    for answer, own in answers.flags.items():
        raised[item[answer]].append(own)
    for code, flagging in raised.items():
        row, flags = item_rows[code], Counter(chain.from_iterable(flagging))
        row["flags"] = dict(flags)
        if len(flagging) >= FLAGS_TO_EXCLUDE:
            row["excluded"] = f"Flagged by {len(flagging)} annotators: {', '.join(sorted(flags))}."
            for key in OVERALL_GOLD:
                if key in row:
                    row[key] = None
    for code, gold in _target_gold(answers.marks, item, sizes, min_share):
        if not item_rows[code]["excluded"]:
            item_rows[code]["span_targets"].append(gold)
    return item_rows


def _target_gold(
    marks: Marks, item: Array, sizes: Array, min_share: float
) -> Iterator[tuple[int, dict[str, Any]]]:
    """By item and target, unless the majority is for no stance. Evidence is what most of the majority marked."""
    width = max(len(marks.targets), 1)
    cases, case = np.unique(item[marks.answer] * width + marks.target, return_inverse=True)
    (about, target), shape = np.divmod(cases, width), (len(cases), len(marks.stances))
    silent = sizes[about] - np.bincount(case)
    votes = crosstab(case, marks.stance, shape) + crosstab(np.arange(len(cases)), about * 0, shape, silent)
    winner, most = majority_of(votes, min_share)
    agreeing = (marks.stance == winner[case])[marks.ranges.owner]
    evidence = marks.ranges.only(agreeing).pooled(case).covered(more_than=most / 2)
    stretches, kept = rows({"start": evidence.start, "end": evidence.end}), np.flatnonzero(winner)
    first, last = (np.searchsorted(evidence.owner, one).tolist() for one in (kept, kept + 1))
    columns = {
        "target": np.array(marks.targets, dtype=object)[target[kept]],
        "stance": np.array([*marks.stances, None], dtype=object)[winner[kept]],
        "votes": most[kept].astype(int),
        "share": (most / sizes[about])[kept],
        "disputed": winner[kept] < 0,
        "evidence": [stretches[a:b] for a, b in zip(first, last, strict=True)],
    }
    return zip(about[kept].tolist(), rows(columns), strict=True)
