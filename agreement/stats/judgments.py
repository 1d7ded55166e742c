"""Long tables of strings, encoded once to integer codes."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import Any, Self

import numpy as np
from scipy import sparse

from agreement.stats.arrays import Array, crosstab
from agreement.stats.errors import DataError
from agreement.stats.results import Counts
from agreement.stats.short_ids import rank_ids

LEVELS = ("nominal", "ordinal", "interval", "ratio")
Column = Sequence[str]
Values = Sequence[str | None]
PLACEHOLDER = re.compile(r"unnamed \d+")
MANY_NAMES = 20_000


@dataclass(frozen=True)
class Question:
    """How to read one question's answers.

    `labels` lists what could be answered, lowest first; without it the labels are those that occur.
    A majority needs `min_share` of an item's answers.
    """

    name: str = "label"
    level: str = "nominal"
    labels: Column = ()
    min_share: float = 0.0

    def __post_init__(self) -> None:
        if self.level not in LEVELS:
            raise DataError(f"{self.level!r} is no level of measurement. Use one of {', '.join(LEVELS)}.")
        if not 0 <= self.min_share <= 1:
            raise DataError(f"The minimum share must lie between 0 and 1, not {self.min_share}.")


@dataclass(frozen=True)
class CodedJudgments:
    """At most one answer per item and annotator, sorted by both. `points` puts the labels on a scale."""

    items: list[str]
    annotators: list[str]
    labels: list[str]
    item: Array
    annotator: Array
    value: Array
    when: Array | None = None
    level: str = "nominal"
    points: Array | None = None
    repeats: int = 0

    def __len__(self) -> int:
        return len(self.item)

    @property
    def anonymous(self) -> bool:
        """Whether the names only number each item's answers, as when a file gave counts per label."""
        return bool(self.annotators) and all(map(PLACEHOLDER.fullmatch, self.annotators))

    def only(self, keep: Array) -> Self:
        """Some of the rows, under the same codes."""
        when = None if self.when is None else self.when[keep]
        return replace(
            self, item=self.item[keep], annotator=self.annotator[keep], value=self.value[keep], when=when
        )

    def standing(self) -> Self:
        """Each person's last answer on each item, sorted."""
        kept = latest(self.item * len(self.annotators) + self.annotator, self.when)
        return replace(self.only(kept), repeats=len(self) - len(kept))

    def part(self, keep: Array) -> Self:
        """Some of the rows, without the items and annotators that they do not mention."""
        kept = self.only(keep)
        items, item = compact(self.items, kept.item)
        annotators, annotator = compact(self.annotators, kept.annotator)
        return replace(kept, items=items, item=item, annotators=annotators, annotator=annotator)

    def shuffled(self, seed: int) -> Self:
        """With each item's answers dealt to its annotators anew, for names that only number them."""
        dealt = np.lexsort((np.random.default_rng(seed).random(len(self)), self.item))
        return replace(self, value=self.value[dealt])

    def votes(self) -> sparse.csr_array:
        """Items × labels: how often each was given."""
        return crosstab(self.item, self.value, (len(self.items), len(self.labels)))

    def counts(self) -> Counts:
        return {
            "items": int(np.count_nonzero(np.bincount(self.item))),
            "annotators": None if self.anonymous else int(np.count_nonzero(np.bincount(self.annotator))),
            "judgments": len(self),
        }


def compact(names: list[str], codes: Array) -> tuple[list[str], Array]:
    used = np.bincount(codes, minlength=len(names)) > 0
    return [names[code] for code in np.flatnonzero(used).tolist()], (np.cumsum(used) - 1)[codes]


def encode(column: Sequence[Any], known: Iterable[str] = ()) -> tuple[list[str], Array]:
    """The names (the known ones, then the rest sorted) and each row's code, which is -1 for a blank."""
    given = list(dict.fromkeys(known))
    if len(set(islice(column, 2 * MANY_NAMES))) > MANY_NAMES and (ranked := rank_ids(column)):
        names, rank = ranked
        if not given and names[0]:
            return ranked
        names, codes = _numbered(names, given)
        return names, codes[rank]
    return _numbered(column, given)


def _numbered(column: Sequence[Any], given: list[str]) -> tuple[list[str], Array]:
    # One pass over the rows, which numbers each name as it first appears; then the names are sorted.
    first = [None, "", *given]
    seen: dict[Any, int] = defaultdict(count(len(first)).__next__, zip(first, count()))
    before = len(seen)
    codes = np.fromiter(map(seen.__getitem__, column), np.int64, len(column))
    found = list(islice(seen, before, None))
    if set(map(type, found)) - {str}:
        for name in found:
            if not isinstance(name, str):
                raise DataError(
                    f"Ids and labels must be text, but {name!r} is of type {type(name).__name__}."
                )
        found = list(map(str, found))
    order = np.array(sorted(range(len(found)), key=found.__getitem__), dtype=int)
    place = np.concatenate([[-1, -1], np.arange(len(given)), np.zeros(len(found), dtype=int)])
    place[len(first) + order] = len(given) + np.arange(len(found))
    return given + np.array(found, dtype=object)[order].tolist(), place[codes]


def encode_ids(column: Column, what: str, known: Iterable[str] = ()) -> tuple[list[str], Array]:
    names, codes = encode(column, known)
    if (codes < 0).any():
        raise DataError(f"Judgment {np.argmax(codes < 0) + 1} names no {what}.")
    return names, codes


def look_up(names: list[str], table: Mapping[str, str]) -> tuple[list[str], Array]:
    """The categories that a table gives to the names, and each name's code, or -1."""
    return encode([table.get(name) for name in names])


def check_lengths(**columns: Sized | None) -> None:
    lengths = {name: len(column) for name, column in columns.items() if column is not None}
    if len(set(lengths.values())) > 1:
        listed = ", ".join(f"{length} {name}" for name, length in lengths.items())
        raise DataError(f"The columns differ in length: {listed}.")


def ranks_in(order: Sequence[Any] | None) -> Array | None:
    """Each row's place in time, from running numbers, timestamps or anything else that sorts."""
    if order is None:
        return None
    try:
        times = np.asarray(order)
        ordered = np.argsort(times, kind="stable")
        # One time for all answers says nothing of their order.
        return None if len(times) > 1 and times[ordered[0]] == times[ordered[-1]] else np.argsort(ordered)
    except TypeError:
        raise DataError("The answers cannot be put in order: some have no time, or another kind.") from None


def latest(key: Array, when: Array | None) -> Array:
    """The last row of each key, in the order of the keys."""
    ordered = np.argsort(key)
    if np.diff(key[ordered]).all():
        return ordered
    ordered = np.argsort(key, kind="stable") if when is None else np.lexsort((when, key))
    return ordered[np.diff(key[ordered], append=-1) != 0]


def encode_judgments(
    items: Column,
    annotators: Column,
    values: Values,
    question: Question | None = None,
    order: Sequence[Any] | None = None,
    all_items: Column = (),
) -> CodedJudgments:
    """Encodes a long table. A blank value is no answer; of repeated answers the last one stands."""
    check_lengths(items=items, annotators=annotators, values=values, times=order)
    return with_values(encode_rows(items, annotators, order, all_items), values, question or Question())


def encode_rows(
    items: Column, annotators: Column, order: Sequence[Any] | None, all_items: Column
) -> CodedJudgments:
    """Every row as it was given, with its own number for a value."""
    check_lengths(items=items, annotators=annotators, times=order)
    item_names, item = encode_ids(items, "item", all_items)
    annotator_names, annotator = encode_ids(annotators, "annotator")
    return CodedJudgments(
        item_names, annotator_names, [], item, annotator, np.arange(len(item)), ranks_in(order)
    )


def with_values(given: CodedJudgments, values: Values, question: Question) -> CodedJudgments:
    """The answers that stand, from what `encode_rows` gave and each row's value."""
    labels, value = encode(values, question.labels)
    declared = len(set(question.labels))
    if declared and len(labels) > declared:
        raise DataError(f"{labels[declared]!r} is not one of the labels ({', '.join(labels[:declared])}).")
    points = None
    if question.level != "nominal":
        labels, value, points = _on_scale(labels, value, question)
    table = replace(given, labels=labels, value=value, level=question.level, points=points)
    return (table.only(value >= 0) if (value < 0).any() else table).standing()


def _on_scale(labels: list[str], value: Array, question: Question) -> tuple[list[str], Array, Array]:
    numbers = np.array([_as_number(label) for label in labels])
    worded = np.isnan(numbers).any()
    if question.labels and (worded or (question.level == "ordinal" and (np.diff(numbers) <= 0).any())):
        return labels, value, np.arange(1.0, len(labels) + 1)
    if worded:
        raise DataError(
            f"The label {labels[np.argmax(np.isnan(numbers))]!r} is not a number. At the {question.level} "
            "level, labels must be numbers (with a decimal point), or their order must be given."
        )
    if question.level == "ratio" and (numbers < 0).any():
        raise DataError(f"A ratio scale has no negative values, but {labels[np.argmin(numbers)]} occurs.")
    points, first, merged = np.unique(numbers, return_index=True, return_inverse=True)
    return [labels[code] for code in first.tolist()], np.append(merged, -1)[value], points


def _as_number(label: str) -> float:
    try:
        value = float(label)
    except ValueError:
        return math.nan
    return value if abs(value) < 1e50 else math.nan
