"""The parts that a report is laid out in."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from agreement.display.words import FORMATS, MEASURES, interval, measure_name, one_line, style_of, written
from agreement.stats.results import Figure, Measures

LONGEST_TEXT = 280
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


ITEM = Column("item", "Item", "item")
JUDGMENTS = Column("judgments", "Judgments", "count")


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


def flat(key: str, figure: Figure) -> dict[str, Any]:
    """A figure as the cells of a ranged column."""
    parts = {f"{key}_{part}": figure.get(part) for part in ("low", "high", "n", "undefined")}
    kind = None if figure["low"] is None else figure.get("range", "95% interval")
    return {key: figure["value"], **parts, f"{key}_range": kind}


def flat_all(figures: Measures) -> dict[str, Any]:
    return {cell: value for key, figure in figures.items() for cell, value in flat(key, figure).items()}


def measures_table(key: str, title: str, measures: Measures, note: str = "") -> TableBlock:
    said_apart = ("value_n", "value_undefined")
    rows = [
        {
            "measure": name,
            **{cell: value for cell, value in flat("value", found).items() if cell not in said_apart},
            "value_style": style_of(measure),
            "n": found["n"],
            "note": found["undefined"] or meaning,
        }
        for measure, (name, meaning) in MEASURES.items()
        if (found := measures.get(measure))
    ]
    rows.sort(key=lambda row: row["value"] is None)
    columns = [
        Column("measure", "Measure", "text"),
        Column("value", "Value", ranged=True),
        Column("n", "n", "count"),
        Column("note", "Note", "note"),
    ]
    return TableBlock(key, title, columns, rows, note, whole=True)


def parts_table(
    key: str,
    title: str,
    what: str,
    parts: Iterable[tuple[str, Row]],
    measures: Sequence[str],
    note: str = "",
) -> TableBlock:
    """A row for each topic, group or other part, with those of these measures that the parts have."""
    named = list(parts)
    found = [one for one in measures if any(one in part["measures"] for _, part in named)]
    counts = [
        one for one in ("items", "annotators") if any(part.get("counts", {}).get(one) for _, part in named)
    ]
    rows = [
        {
            "name": name,
            **part.get("counts", part),
            **flat_all({one: part["measures"][one] for one in found if one in part["measures"]}),
        }
        for name, part in named
    ]
    columns = [
        Column("name", what, "text"),
        *(Column(one, measure_name(one), style_of(one), ranged=True) for one in found),
        *(Column(one, "People" if one == "annotators" else "Items", "count") for one in counts),
        JUDGMENTS,
    ]
    return TableBlock(key, title, columns, rows, note)


def cells(table: TableBlock, row: Row, wording: Wording) -> list[dict[str, Any]]:
    """A row as people read it: per column a `text`, and a `detail` to go under it."""
    found = []
    for column in table.shown_columns:
        key, value = column.key, row.get(column.key)
        style = row.get(f"{key}_style", column.style)
        text, detail = written(value, style), ""
        if column.style == "item" and wording.texts.get(text):
            text, detail = wording.texts[text], text
        elif column.ranged:
            detail = interval(row.get(f"{key}_low"), row.get(f"{key}_high"), style, row.get(f"{key}_range"))
        found.append(
            {
                "text": one_line(text, LONGEST_TEXT),
                "detail": one_line(detail, LONGEST_TEXT),
                "reason": row.get(f"{key}_undefined") or "",
                "style": "number" if column.numeric else column.style,
                **({"item": value} if column.style == "item" else {}),
            }
        )
    if table.columns[-1].style == "note":
        found[0]["note"] = row["note"]
    return found
