"""A round's disputed items, as they are kept between two searches for them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self


class Dispute(NamedTuple):
    item: str
    disagreement: float
    """From 0 to 1: how far two of its answers are apart, on average over pairs, questions and span targets."""
    unsettled: str
    """Why the rule gives no gold for all or part of it: `tie`, `below_minimum` or `flagged`."""
    labels: dict[str, str | None]
    """The rule's, by question."""


@dataclass
class Disputes:
    """A list for each field, worst first. Every page reads them all, and rows would take five times as long."""

    items: list[str] = field(default_factory=list)
    disagreements: list[float] = field(default_factory=list)
    unsettled: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    """As JSON text."""

    @classmethod
    def of(cls, rows: Sequence[Dispute]) -> Self:
        return cls(*map(list, zip(*((*row[:-1], json.dumps(row.labels)) for row in rows), strict=True)))

    @cached_property
    def _places(self) -> dict[str, int]:
        return {item: place for place, item in enumerate(self.items)}

    def get(self, item: str) -> Dispute | None:
        if (at := self._places.get(item)) is None:
            return None
        return Dispute(item, self.disagreements[at], self.unsettled[at], json.loads(self.labels[at]))
