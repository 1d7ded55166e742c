"""Best–worst answers, encoded, and their counting scores."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from agreement.stats.arrays import Array, Columns, crosstab, divide, row_of_cells
from agreement.stats.errors import DataError
from agreement.stats.figures import wilson
from agreement.stats.judgments import Column, check_lengths, encode, encode_ids, ranks_in
from agreement.stats.results import Counts

IMAGINED_APPEARANCES = 4
"""Never picked, they keep an item that was shown once or twice from heading the ranking."""
BORROWED = 12
"""The degrees of freedom that an item's variance takes from the other items'."""


@dataclass(frozen=True)
class CodedChoices:
    """One row per answer. `members` is tuples × items: how often each distinct tuple holds each item."""

    items: list[str]
    annotators: list[str] | None
    members: sparse.csr_array
    unit: Array
    best: Array
    worst: Array
    annotator: Array
    when: Array | None

    def __len__(self) -> int:
        return len(self.unit)

    def only(self, keep: Array) -> Self:
        columns = {name: getattr(self, name)[keep] for name in ("unit", "best", "worst", "annotator")}
        return replace(self, **columns, when=None if self.when is None else self.when[keep])

    def showing(self, items: Array) -> Self:
        return self.only(self.shown @ items > 0)

    @cached_property
    def shown(self) -> sparse.csr_array:
        """Answers × items: the appearances."""
        return self.members[self.unit]

    @cached_property
    def net(self) -> sparse.csr_array:
        """Answers × items: +1 for best and −1 for worst."""
        row, shape = np.arange(len(self)), (len(self), len(self.items))
        return crosstab(row, self.best, shape) - crosstab(row, self.worst, shape)

    def counting(self) -> Array:
        return divide(self.net.sum(axis=0), self.shown.sum(axis=0))

    def shrunk_scores(self) -> Array:
        shown = self.shown.sum(axis=0)
        return self.counting() * shown / (shown + IMAGINED_APPEARANCES)

    def by_person(self, per_answer: sparse.csr_array) -> sparse.csr_array:
        """Summed per annotator. Without annotator ids, each answer stands for a person of its own."""
        people = self.annotator.max(initial=-1) + 1
        return crosstab(self.annotator, np.arange(len(self)), (people, len(self))) @ per_answer

    def counts(self) -> Counts:
        return {
            "items": int(np.count_nonzero(self.shown.sum(axis=0))),
            "annotators": None if self.annotators is None else len(np.unique(self.annotator)),
            "judgments": len(self),
            "tuples": len(np.unique(self.unit)),
            "best_equals_worst": int((self.best == self.worst).sum()),
        }


def encode_choices(
    tuples: Sequence[Column],
    best: Column,
    worst: Column,
    annotators: Column | None = None,
    order: Sequence[Any] | None = None,
    all_items: Column = (),
) -> CodedChoices:
    """Tuples may differ in size (blanks are dropped) and hold an item twice; their order does not matter."""
    check_lengths(tuples=tuples, best=best, worst=worst, annotators=annotators, times=order)
    code_of: dict[tuple[str, ...], int] = {}
    unit = np.zeros(len(tuples), dtype=int)
    for row, (shown, *picks) in enumerate(zip(tuples, best, worst, strict=True)):
        members = tuple(sorted(filter(None, shown), key=str))
        if len(members) < 2:
            raise DataError(f"Judgment {row + 1} shows fewer than two items.")
        for word, pick in zip(("best", "worst"), picks, strict=True):
            if pick not in members:
                raise DataError(
                    f"In judgment {row + 1}, the {word} item {pick!r} is not among those shown "
                    f"({', '.join(map(str, members))}). Name the item itself, not its position."
                )
        unit[row] = code_of.setdefault(members, len(code_of))
    items, member = encode([item for members in code_of for item in members], all_items)
    owner = np.repeat(np.arange(len(code_of)), [len(members) for members in code_of])
    names, annotator = (
        (None, np.arange(len(unit))) if annotators is None else encode_ids(annotators, "annotator")
    )
    table = crosstab(owner, member, (len(code_of), len(items)))
    chosen = encode(best, items)[1], encode(worst, items)[1]
    return CodedChoices(items, names, table, unit, *chosen, annotator, ranks_in(order))


def counting_columns(choices: CodedChoices) -> Columns:
    count = len(choices.items)
    return {
        "item": choices.items,
        "judgments": choices.shown.sum(axis=0).astype(int),
        "best": np.bincount(choices.best, minlength=count),
        "worst": np.bincount(choices.worst, minlength=count),
        "counting_score": choices.counting(),
    }


def counting_interval(
    choices: CodedChoices, net: sparse.csr_array, shown: sparse.csr_array
) -> tuple[Array, Array]:
    """Wilson's interval on the effective number of appearances, for people and rivals like these.

    A person's answers go together, and so do those on one tuple, where the item has the same rivals. The
    grouping that leaves more doubt counts.
    """
    n = shown.sum(axis=0)
    score = divide(net.sum(axis=0), n)
    groupings = [
        crosstab(owner, np.arange(len(choices)), (owner.max() + 1, len(choices)))
        for owner in (choices.annotator, choices.unit)
        if len(np.unique(owner)) > 1
    ]
    sides = [(by @ net, by @ shown) for by in groupings] or [(net, shown)]
    ratio = np.max([_against_a_coin(*side, score) for side in sides], axis=0)
    low, high = wilson(n / ratio * (1 + np.nan_to_num(score)) / 2, n / ratio)
    return np.fmin(2 * low - 1, score), np.fmax(2 * high - 1, score)


def _against_a_coin(net: sparse.csr_array, shown: sparse.csr_array, score: Array) -> Array:
    """How much a score varies between the rows. An item in few rows borrows that from the others."""
    n, item, count = shown.sum(axis=0), shown.indices, shown.shape[1]
    own = net[row_of_cells(shown), item] if shown.nnz else np.zeros(0)
    squares = np.bincount(item, (own - score[item] * shown.data) ** 2, count)
    variance = np.nan_to_num(divide(squares, n**2 - np.bincount(item, shown.data**2, count)))
    df, coin = np.maximum(np.bincount(item, minlength=count) - 1, 0), np.nan_to_num(1 - score**2 + variance)
    pooled = ((df * variance * n).sum() + 2) / ((df * coin).sum() + 2)
    return (df * variance * n + BORROWED * pooled) / (df * coin + BORROWED)
