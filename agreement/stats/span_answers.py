"""Answers that mark spans, encoded, and their gold."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from .debate import NO_STANCE
from .errors import DataError
from .figures import Json, rows
from .judgments import Column, Judgments, Question, Values, check_lengths, encode_judgments
from .label_gold import majority_columns, reaches

FLAGS_TO_EXCLUDE = 2
Spans = Sequence[Sequence[Mapping[str, Any]]]
Ranges = list[tuple[int, int]]


@dataclass(frozen=True)
class Marks:
    """One annotator on one item: their stance and character ranges per specific target, and their flags."""

    stances: dict[str, str]
    pairs: frozenset[tuple[str, str]]
    ranges: dict[str, Ranges]
    flags: frozenset[str]


@dataclass(frozen=True)
class SpanAnswers:
    """`table` has a row per answer, whose value is its place in `marks`; `overall` has the stances."""

    table: Judgments
    overall: Judgments
    marks: list[Marks]

    def by_item(self) -> list[list[Marks]]:
        found: list[list[Marks]] = [[] for _ in self.table.items]
        for item, place in zip(self.table.item.tolist(), self.table.value.tolist(), strict=True):
            found[item].append(self.marks[place])
        return found


def span_gold(
    items: Column,
    annotators: Column,
    stances: Values,
    spans: Spans,
    flags: Sequence[Column] | None = None,
    *,
    min_share: float = 0.0,
    all_items: Column = (),
) -> list[Json]:
    """Per item: the majority's overall `label`, its `span_targets` with their evidence, or why `excluded`."""
    question = Question(min_share=min_share)
    answers = encode_spans(items, annotators, stances, spans, flags, question, None, all_items)
    return with_span_gold(rows(majority_columns(answers.overall, min_share)), answers, min_share)


def encode_spans(
    items: Column,
    annotators: Column,
    stances: Values,
    spans: Spans,
    flags: Sequence[Column] | None,
    question: Question,
    order: Sequence[Any] | None,
    all_items: Column,
) -> SpanAnswers:
    check_lengths(items=items, stances=stances, spans=spans, flags=flags)
    places = [str(place) for place in range(len(items))]
    table = encode_judgments(items, annotators, places, Question(labels=places), order, all_items)
    standing = set(table.value.tolist())
    current = [stance if place in standing else None for place, stance in enumerate(stances)]
    overall = encode_judgments(items, annotators, current, question, order, all_items)
    marks = [_marks(place, marked, flags[place] if flags else ()) for place, marked in enumerate(spans)]
    return SpanAnswers(table, replace(overall, repeats=table.repeats), marks)


def _marks(place: int, spans: Sequence[Mapping[str, Any]], flags: Column) -> Marks:
    said, ranges = defaultdict(set), defaultdict(list)
    for span in spans:
        if missing := [key for key in ("start", "end", "target", "stance") if span.get(key) in (None, "")]:
            raise DataError(f"A span in judgment {place + 1} has no {missing[0]}.")
        start, end = span["start"], span["end"]
        if not all(isinstance(offset, int | np.integer) for offset in (start, end)) or not 0 <= start < end:
            raise DataError(f"A span in judgment {place + 1} cannot run from {start!r} to {end!r}.")
        said[span["target"]].add(span["stance"])
        ranges[span["target"]].append((int(start), int(end)))
    return Marks(
        {target: "+".join(sorted(given)) for target, given in said.items()},
        frozenset((target, stance) for target, given in said.items() for stance in given),
        {target: merged(marked) for target, marked in ranges.items()},
        frozenset(flags),
    )


def merged(ranges: Iterable[tuple[int, int]]) -> Ranges:
    """Ranges in order, with those that touch or overlap joined."""
    found: Ranges = []
    for start, end in sorted(ranges):
        if found and start <= found[-1][1]:
            found[-1] = (found[-1][0], max(end, found[-1][1]))
        else:
            found.append((start, end))
    return found


def depths(per_annotator: Iterable[Ranges]) -> list[tuple[int, int, int]]:
    """The text cut at every boundary, as (start, end, how many annotators marked it)."""
    steps: Counter[int] = Counter()
    for ranges in per_annotator:
        for start, end in ranges:
            steps[start] += 1
            steps[end] -= 1
    found, depth = [], 0
    for start, end in pairwise(sorted(steps)):
        depth += steps[start]
        found.append((start, end, depth))
    return found


def with_span_gold(item_rows: list[Json], answers: SpanAnswers, min_share: float) -> list[Json]:
    for row, marks in zip(item_rows, answers.by_item(), strict=True):
        flags = Counter(flag for one in marks for flag in sorted(one.flags))
        flagging = sum(bool(one.flags) for one in marks)
        row |= {"judgments": len(marks), "flags": dict(flags), "excluded": None, "span_targets": []}
        if flagging >= FLAGS_TO_EXCLUDE:
            row |= {
                "label": None,
                "excluded": f"Flagged by {flagging} annotators: {', '.join(sorted(flags))}.",
            }
            row |= dict.fromkeys(row.keys() & {"model_label", "model_confidence", "posterior"})
            continue
        for target in sorted({target for one in marks for target in one.stances}):
            if (gold := _target_gold(target, marks, min_share))["stance"] != NO_STANCE:
                row["span_targets"].append(gold)
    return item_rows


def _target_gold(target: str, marks: list[Marks], min_share: float) -> Json:
    (stance, votes), *rest = Counter(one.stances.get(target, NO_STANCE) for one in marks).most_common(2)
    settled = bool(reaches(votes / len(marks), min_share)) and not (rest and rest[0][1] == votes)
    agreeing = [one.ranges[target] for one in marks if settled and one.stances.get(target) == stance]
    evidence = merged((start, end) for start, end, depth in depths(agreeing) if depth > votes / 2)
    return {
        "target": target,
        "stance": stance if settled else None,
        "votes": votes,
        "share": votes / len(marks),
        "disputed": not settled,
        "evidence": [{"start": start, "end": end} for start, end in evidence],
    }
