"""Best–worst answers, encoded, and their counting scores."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from .bootstrap import DRAWS, Bootstrap, blocks
from .errors import DataError
from .figures import Array, Json, divide
from .judgments import Column, check_lengths, crosstab, encode, encode_ids, ranks_in

FEWEST_RESAMPLED = 10


@dataclass(frozen=True)
class Choices:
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

    def by_person(self, per_answer: sparse.csr_array) -> sparse.csr_array:
        """Summed per annotator. Without annotator ids, each answer stands for a person of its own."""
        people = self.annotator.max(initial=-1) + 1
        return crosstab(self.annotator, np.arange(len(self)), (people, len(self))) @ per_answer

    def counts(self) -> Json:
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
) -> Choices:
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
    return Choices(items, names, table, unit, *chosen, annotator, ranks_in(order))


def counting_columns(choices: Choices) -> Json:
    count = len(choices.items)
    return {
        "item": choices.items,
        "judgments": choices.shown.sum(axis=0).astype(int),
        "best": np.bincount(choices.best, minlength=count),
        "worst": np.bincount(choices.worst, minlength=count),
        "counting_score": choices.counting(),
    }


def counting_interval(
    choices: Choices, net: sparse.csr_array, shown: sparse.csr_array, seed: int
) -> tuple[Array, Array]:
    """By resampling participants; by resampling answers where fewer than ten people are known."""
    active = np.unique(choices.annotator)
    if len(active) >= FEWEST_RESAMPLED:
        net, shown = choices.by_person(net)[active], choices.by_person(shown)[active]
    ends = np.full((2, len(choices.items)), np.nan)
    enough = np.flatnonzero(np.bincount(shown.indices, minlength=len(choices.items)) > 1)
    bootstrap, net, shown = Bootstrap(net.shape[0], seed), net.tocsc()[:, enough], shown.tocsc()[:, enough]
    for block in blocks(len(enough), DRAWS):
        scores = divide(bootstrap.totals(net[:, block]), bootstrap.totals(shown[:, block])).T
        # A draw that misses an item gives NaN, which sorts last.
        draws = np.sort(scores[:, 1:], axis=1)
        last, row = np.isfinite(draws).sum(axis=1) - 1, np.arange(len(draws))
        low, high = (draws[row, np.rint(last * share).astype(int)] for share in (0.025, 0.975))
        ends[:, enough[block]] = np.minimum(low, scores[:, 0]), np.maximum(high, scores[:, 0])
    return ends[0], ends[1]
