"""What the reader raises where a file can be read in more than one way."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from studies.errors import Refusal
from studies.judgments.layout import Layout
from studies.judgments.result import FileSample
from studies.tables import Table, listing


@dataclass
class Reading:
    """One answer to a question."""

    words: str
    changes: dict[str, Any]
    layout: Layout = field(default_factory=Layout)
    """The caller's layout with this answer. `read_judgments` fills it in, and the counts."""
    counts: dict[str, int] = field(default_factory=dict)
    roles: dict[str, list[str]] = field(default_factory=dict)


def reading(words: str, **changes: Any) -> Reading:
    return Reading(words, changes)


class Unclear(Refusal):
    """The message says what was seen, and `readings` are the likely answers, the likeliest first."""

    code = "unclear_file"

    def __init__(self, message: str, readings: Iterable[Reading] = ()) -> None:
        super().__init__(message)
        self.readings = list(readings)
        self.sample = FileSample()

    @property
    def columns(self) -> list[str]:
        return self.sample.columns


class UnknownColumns(Unclear):
    """Nothing says which column is which, so the file may hold no judgments at all."""

    code = "unknown_columns"

    def __init__(self, table: Table, problem: str, readings: Iterable[Reading] = ()) -> None:
        super().__init__(f"{table.name}: {problem}. Its columns are {listing(table.columns)}.", readings)
