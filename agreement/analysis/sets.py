"""A set of labels as a cell of `Answers.values`, which are texts whatever the question."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple, Self

from agreement import stats
from studies.kinds import Variable
from studies.observations import Observation

if TYPE_CHECKING:
    from agreement.stats.sets.answers import Sets

APART = "\n"
"""JSON holds no line break."""


class Ticks(NamedTuple):
    ticked: tuple[str, ...]
    not_offered: tuple[str, ...] = ()
    """The options that the answer's codebook lacked, of which it says nothing."""

    @classmethod
    def of(cls, question: Variable, row: Observation) -> Self:
        if isinstance(row.value, cls):
            return row.value
        changed = question.values if question.since or question.withheld else ()
        lacking = (one for one in changed if not question.offered(one, row.codebook_version))
        return cls(tuple(row.value), tuple(one for one in lacking if one not in row.value))

    def says(self, option: str) -> str:
        return "" if option in self.not_offered else "yes" if option in self.ticked else "no"


@lru_cache(10_000)
def as_cell(ticks: Ticks) -> str:
    return APART.join(json.dumps(one, ensure_ascii=False) for one in ticks[: 1 + bool(ticks.not_offered)])


@lru_cache(10_000)
def ticks_in(cell: str) -> Ticks:
    return Ticks(*(tuple(json.loads(part)) for part in cell.split(APART)))


def as_given(cell: str) -> str:
    """Without the options that were not offered, which change with the codebook while the answer does not."""
    return cell.partition(APART)[0]


def sets_in(cells: Sequence[str]) -> tuple["Sets", "Sets"]:
    """What was ticked and what was not offered, as the statistics take them."""
    read = {cell: ticks_in(cell) if cell else (None, None) for cell in set(cells)}
    return [read[cell][0] for cell in cells], [read[cell][1] for cell in cells]


def set_question(asked: Variable, min_share: float = 0) -> "stats.SetQuestion":
    return stats.SetQuestion(asked.key, asked.values, asked.exclusive, asked.fewest, asked.most, min_share)
