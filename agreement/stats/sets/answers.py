"""Answers that tick several options, encoded, and their gold."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import compress, count
from typing import Any, Self

import numpy as np

from agreement.stats import judgments
from agreement.stats.aggregation import fit_dawid_skene, reaches
from agreement.stats.arrays import Array, Columns, collector_paused, divide, rows
from agreement.stats.errors import DataError
from agreement.stats.judgments import CodedJudgments, Column, Question
from agreement.stats.results import ItemRow

Sets = Sequence[Collection[str] | None]
"""For each answer, its options. An empty one is an answer, and None is not."""
TICKS = ["no", "yes"]


@dataclass(frozen=True)
class SetQuestion:
    """How to read the answers to a question with several labels.

    `options` lists what could be ticked; without it the options are those that occur. An `exclusive` one stands
    alone, and any other answer has `fewest` to `most`. An option's majority needs `min_share` of an item's answers.
    """

    name: str = "labels"
    options: Column = ()
    exclusive: Column = ()
    fewest: int = 0
    most: int | None = None
    min_share: float = 0.0

    def __post_init__(self) -> None:
        Question(min_share=self.min_share)


@dataclass(frozen=True)
class CodedSets:
    """The values of `table` are rows of `ticked` and `offered`, whose columns are the `options`."""

    table: CodedJudgments
    options: list[str]
    ticked: Array
    offered: Array

    def of(self, table: CodedJudgments) -> Self:
        """For a part of the table."""
        return replace(self, table=table)

    def option(self, code: int) -> CodedJudgments:
        """One option as a question of yes or no, among those who were offered it."""
        part = self.table.only(self.offered[self.table.value, code])
        return replace(part, labels=TICKS, value=self.ticked[part.value, code].astype(int))

    def whole(self) -> CodedJudgments:
        """Each set as one label, as far as it holds options that all answers were offered."""
        if self.offered.all():
            return self.table
        kinds, kind = np.unique(self.ticked & self.offered.all(axis=0), axis=0, return_inverse=True)
        return replace(self.table, labels=_numbers(len(kinds)), value=kind.ravel()[self.table.value])

    def votes(self) -> tuple[Array, Array]:
        """Items × options: how many ticked each, and how many were offered it."""
        votes = self.table.votes()
        return votes @ self.ticked.astype(float), votes @ self.offered.astype(float)

    def totals(self) -> tuple[Array, Array]:
        """The same over all items."""
        given = np.bincount(self.table.value, minlength=len(self.ticked))
        return given @ self.ticked, given @ self.offered


def encode_sets(
    items: Column,
    annotators: Column,
    sets: Sets,
    question: SetQuestion,
    not_offered: Sets | None = None,
    order: Sequence[Any] | None = None,
    all_items: Column = (),
) -> CodedSets:
    judgments.check_lengths(items=items, sets=sets, not_offered=not_offered)
    if text := next((one for one in sets if isinstance(one, str)), None):
        raise DataError(f"Each answer must be a list or a set of labels, but {text!r} is a text.")
    code_of: dict[tuple[frozenset[str], frozenset[str]], int] = defaultdict(count().__next__)
    codes = (
        -1 if one is None or isinstance(one, str) else code_of[frozenset(one), frozenset(lacking or ())]
        for one, lacking in zip(sets, not_offered or [()] * len(sets), strict=True)
    )
    value = np.fromiter(codes, int, len(sets))
    options, _ = judgments.encode([option for one, _ in code_of for option in one], question.options)
    if (declared := len(set(question.options))) and len(options) > declared:
        raise DataError(f"{options[declared]!r} is not one of the options ({', '.join(options[:declared])}).")
    # Sorted, so that the order of the rows changes no interval.
    kinds = sorted(code_of, key=lambda kind: [sorted(side) for side in kind])
    place = np.append(np.argsort([code_of[kind] for kind in kinds]), -1).astype(int)
    ticked, lacking = (
        np.array([[option in kind[side] for option in options] for kind in kinds], bool).reshape(
            len(kinds), len(options)
        )
        for side in (0, 1)
    )
    given = judgments.encode_rows(items, annotators, order, all_items)
    table = replace(given, labels=_numbers(len(kinds)), value=place[value]).only(value >= 0).standing()
    return CodedSets(table, options, ticked, ticked | ~lacking)


@collector_paused()
def majority_sets(
    items: Column,
    annotators: Column,
    sets: Sets,
    *,
    question: SetQuestion | None = None,
    not_offered: Sets | None = None,
    dawid_skene: bool = False,
    all_items: Column = (),
) -> list[ItemRow]:
    """Per item: the `labels` that most ticked, the `shares` of all options, and the `judgments`.

    Each option is settled by itself, by the majority or else by `dawid_skene`. The labels are None, and `unsettled`
    says why, if an option is tied or below the minimum share, or if the set is no answer that the question allows.
    `undecided` lists such options, and those that none of the item's annotators was offered.

    >>> majority_sets(["a"] * 3, ["ann", "bo", "cy"], [["cost"], ["cost", "noise"], []])[0]["labels"]
    ['cost']
    """
    question = question or SetQuestion()
    coded = encode_sets(items, annotators, sets, question, not_offered, None, all_items)
    return rows(set_columns(coded, question, dawid_skene))


def set_columns(coded: CodedSets, question: SetQuestion, dawid_skene: bool = False) -> Columns:
    table, options = coded.table, coded.options
    ticks, offers = coded.votes()
    shares = divide(ticks, offers)
    belief = _posteriors(coded, offers) if dawid_skene else shares
    tied, chosen = np.abs(belief - 0.5) < 1e-9, belief > 0.5
    weak = (offers > 0) & ~reaches(np.maximum(belief, 1 - belief), question.min_share)
    size, alone = chosen.sum(axis=1), chosen[:, np.isin(options, list(question.exclusive))].any(axis=1)
    allowed = np.where(
        alone, size == 1, (size >= question.fewest) & (size <= (question.most or len(options)))
    )
    given = np.bincount(table.item, minlength=len(table.items))
    unsettled = np.select(
        [given == 0, tied.any(axis=1), weak.any(axis=1), ~allowed],
        ["", "tie", "below_minimum", "outside_limits"],
        "",
    )
    settled = (given > 0) & (unsettled == "")
    undecided = (tied | weak | (offers == 0)) & (given > 0)[:, None]
    return {
        "item": table.items,
        "judgments": given,
        "labels": [
            list(compress(options, row)) if known else None
            for row, known in zip(chosen.tolist(), settled.tolist(), strict=True)
        ],
        "shares": rows(dict(zip(options, shares.T, strict=True))) or [{} for _ in table.items],
        "undecided": [list(compress(options, row)) for row in undecided.tolist()],
        "disputed": unsettled != "",
        "unsettled": [reason or None for reason in unsettled.tolist()],
    }


def _posteriors(coded: CodedSets, offers: Array) -> Array:
    """Items × options: the model's score for a tick, each option fitted by itself."""
    found = np.full(offers.shape, np.nan)
    for code in range(len(coded.options)):
        found[:, code] = fit_dawid_skene(coded.option(code)).posterior[1]
    return np.where(offers > 0, found, np.nan)


def _numbers(count: int) -> list[str]:
    return list(map(str, range(count)))
