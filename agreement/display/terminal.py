"""A report's summary as plain text."""

import textwrap
from collections.abc import Iterator
from typing import Any

from agreement.display.blocks import Wording
from agreement.display.outline import make_outline
from agreement.display.words import UNKNOWN, one_line
from agreement.stats.results import ReportData

WIDTH = 110
ROWS_SHOWN = 5
WIDEST_TEXT = 44
# A terminal cannot fold. Of the folded sections it has these, and of the others only their notes.
DETAILS = ("scores", "reliability", "diagnosis")


def summary_lines(report: ReportData, wording: Wording) -> Iterator[str]:
    outline = make_outline(report, wording, ROWS_SHOWN)
    if outline["reading"]:
        yield from (*wrapped(f"How the file was read. {' '.join(outline['reading'])}"), "")
    for part in outline["questions"]:
        if len(outline["questions"]) > 1:
            yield from heading(f"Question: {part['name']}", "#")
        yield from wrapped(part["verdict"]["headline"])
        yield "; ".join(
            [*(f"{figure['name']}: {figure['text']}" for figure in part["figures"]), part["size"]]
        )
        for section in part["sections"][:1]:
            yield from _section(section)
        for title, lines in (
            ("What would help", [advice["text"] for advice in part["verdict"]["advice"]]),
            ("Notes", part["warnings"]),
        ):
            if lines:
                yield from heading(title)
            for line in lines:
                yield from wrapped(line, "- ")
        for section in part["sections"][1:]:
            yield from _section(section)
    yield from heading("Methods")
    yield from wrapped(outline["methods"])


def wrapped(text: str, mark: str = "") -> list[str]:
    return textwrap.wrap(one_line(text), WIDTH, initial_indent=mark, subsequent_indent=" " * len(mark))


def heading(title: str, rule: str = "=") -> list[str]:
    return ["", one_line(title), rule * len(one_line(title))]


def _section(section: dict[str, Any]) -> Iterator[str]:
    yield from heading(section["title"])
    for note in section["notes"]:
        yield from wrapped(note)
    for table in section["tables"] if not section["folded"] or section["key"].endswith(DETAILS) else ():
        if "glances" in table:
            yield from _glances(table)
        elif not table["folded"]:
            yield from _table(table)


def _caption(table: dict[str, Any]) -> Iterator[str]:
    shown, count = len(table["rows"]), table["count"]
    yield ""
    yield one_line(table["title"]) + (f" ({shown} of {count:,})" if shown < count else "")
    if table["note"]:
        yield from wrapped(table["note"], "  ")


def _glances(table: dict[str, Any]) -> Iterator[str]:
    """The figure first, so that the text can be whole."""
    yield from _caption(table)
    rows = table["glances"]
    marks = [f"{row.get('rank', '')}{'.' * ('rank' in row)}" for row in rows]
    figures = [
        " ".join(filter(None, [row["figure"], row["detail"] and f"({row['detail']})", row.get("word")]))
        for row in rows
    ]
    for row, mark, figure in zip(rows, marks, figures, strict=True):
        if row["after"]:
            yield f"  … {row['after']:,} more"
        name = row["name"]
        shares = ", ".join(f"{key['name']} ({key['share']})" for key in row.get("legend", ()))
        text = name["text"] + (f" [{name['detail']}]" if name["detail"] else "") + (shares and f": {shares}")
        yield from wrapped(text, f"  {mark:>{max(map(len, marks))}} {figure:<{max(map(len, figures))}}  ")


def _table(table: dict[str, Any]) -> Iterator[str]:
    """As many columns as fit, from the left."""
    yield from _caption(table)
    lines = [""] * (len(table["rows"]) + 1)
    for place, column in enumerate(table["columns"]):
        if column["key"] in ("statistic", "df"):
            continue
        texts = [one_line(column["title"], WIDEST_TEXT), *(_cell(row[place]) for row in table["rows"])]
        width = max(map(len, texts))
        if place > 1 and len(lines[0]) + 2 + width > WIDTH:
            break
        align = str.rjust if column["numeric"] else str.ljust
        lines = [f"{line}  {align(text, width)}" for line, text in zip(lines, texts, strict=True)]
    yield from (line.rstrip() for line in lines)
    undefined: dict[str, list[str]] = {}
    for name, value, *_ in table["rows"]:
        if "note" in name and value["text"] == UNKNOWN:
            undefined.setdefault(name["note"], []).append(name["text"])
    for reason, names in undefined.items():
        yield from wrapped(f"{'; '.join(names)} {'are' if names[1:] else 'is'} undefined. {reason}", "  ")


def _cell(cell: dict[str, Any]) -> str:
    if cell["reason"] and cell["style"] != "number":
        return one_line(cell["reason"], WIDEST_TEXT)
    if cell["style"] == "number":
        return f"{cell['text']} [{cell['detail'].replace(' to ', ', ')}]" if cell["detail"] else cell["text"]
    return one_line(f"{cell['detail']} {cell['text']}", WIDEST_TEXT)
