"""Figures as the rows and cells of tables."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any

from agreement.display.blocks import Column, Row, TableBlock, Wording
from agreement.display.words import interval, measure_name, one_line, style_of, written
from agreement.stats.results import Figure, Measures

LONGEST_TEXT = 280
ITEM = Column("item", "Item", "item")
JUDGMENTS = Column("judgments", "Judgments", "count")
PARTICIPANT = Column("annotator", "Participant", "text")
PAIR = [Column("first", "Participant", "text"), Column("second", "And", "text")]
MEASURE = Column("measure", "Measure", "text")


def flat(key: str, figure: Figure) -> dict[str, Any]:
    """A figure as the cells of a ranged column."""
    parts = {f"{key}_{part}": figure.get(part) for part in ("low", "high", "n", "undefined")}
    kind = None if figure["low"] is None else figure.get("range", "95% interval")
    return {key: figure["value"], **parts, f"{key}_range": kind}


def flat_all(figures: Measures) -> dict[str, Any]:
    return {cell: value for key, figure in figures.items() for cell, value in flat(key, figure).items()}


def bar(shares: Sequence[float], tones: Sequence[str], start: float = 0) -> list[dict[str, Any]]:
    """Pieces side by side, in hundredths of the bar's width."""
    starts = accumulate(shares, initial=start)
    return [
        {"x": f"{100 * x:.1f}", "width": f"{100 * share:.1f}", "tone": tone}
        for x, share, tone in zip(starts, shares, tones, strict=False)
        if share > 0
    ]


def parts_table(
    key: str, title: str, what: str, parts: Iterable[tuple[str, Row]], measures: Sequence[str], note: str = ""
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


def matrix_table(
    key: str,
    title: str,
    corner: str,
    down: list[str],
    across: list[str],
    cells: list[list[float]],
    style: str,
) -> TableBlock:
    keys = [f"{corner} / {name}" for name in across]
    columns = [Column(corner, corner, "text"), *map(Column, keys, across, [style] * len(keys))]
    rows = [
        {corner: name, **dict(zip(keys, row, strict=True))} for name, row in zip(down, cells, strict=True)
    ]
    return TableBlock(key, title, columns, rows)
