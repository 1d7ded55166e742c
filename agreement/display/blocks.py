"""The blocks that a report is laid out in: tables, charts and notes, within sections."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from agreement.display.words import FORMATS

Row = Mapping[str, Any]
"""A table's cells, by the keys of its columns."""
Glance = Callable[[Row], dict[str, Any]]


class Column(NamedTuple):
    key: str
    title: str
    style: str = "number"
    """One of `words.FORMATS`; or `text`; `item`, an id that is shown with its text; or `note`, which
    is shown under the row's first cell."""
    ranged: bool = False
    """Whether rows have an interval in `KEY_low` and `KEY_high`, and perhaps a reason in `KEY_undefined`."""

    @property
    def numeric(self) -> bool:
        return self.style in FORMATS


@dataclass
class TableBlock:
    key: str
    title: str
    columns: list[Column]
    rows: Iterable[Row]
    """Perhaps worked out only as they are read, in which case `count` says how many there are."""
    note: str = ""
    count: int | None = None
    whole: bool = False
    """Shown in full, not only its first rows."""
    glance: Glance | None = None
    """For a finding: what stands beside a row's first cell. A `figure`, a `detail`, a `bar`, perhaps a `legend`."""
    ends: tuple[int, int] = (0, 0)
    """How many of a finding's first and last rows are shown."""

    def __post_init__(self) -> None:
        if self.count is None:
            self.rows = list(self.rows)
            self.count = len(self.rows)

    @property
    def shown_columns(self) -> list[Column]:
        return [column for column in self.columns if column.style != "note"]

    @property
    def item_keys(self) -> list[str]:
        """Of the columns that hold items' ids."""
        return [column.key for column in self.columns if column.style == "item"]

    def items_in(self, rows: Iterable[Row]) -> set[str]:
        keys = self.item_keys
        return {row[key] for row in rows for key in keys}


@dataclass
class Chart:
    key: str
    title: str
    form: str
    """A name in `drawing.FORMS`."""
    data: dict[str, Any]
    """Plain values, and few enough to store."""
    description: str
    """What it shows, for those who cannot see it."""
    note: str = ""


@dataclass
class NoteBlock:
    text: str


Block = TableBlock | Chart | NoteBlock


@dataclass
class ReportSection:
    key: str
    title: str
    blocks: Sequence[Block | None]
    folded: bool = False


@dataclass(frozen=True)
class Wording:
    """What keys stand for: items' texts, and by question what each label is called now."""

    texts: Mapping[str, str] = field(default_factory=dict)
    labels: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    def label(self, question: str | None, key: Any) -> Any:
        return self.labels.get(question or "", {}).get(key, key)
