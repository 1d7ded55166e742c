"""Potato's output. An answer is a value under the name of its scheme and of the option that was chosen."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from studies.judgments.cells import values
from studies.judgments.cells.reshaping import as_cell, expecting
from studies.judgments.cells.sets import as_answer
from studies.judgments.cells.spans import code_points, collapsed, locate, tagged, utf16_units
from studies.judgments.exports.entries import Entry, from_each, read_entries, unpacked
from studies.judgments.layout import Layout
from studies.judgments.result import Judgments, Span
from studies.tables import Table

FILES = ("user_state.json", "annotated_instances.jsonl", "annotated_instances.tsv", "annotated_instances.csv")
STATE = "instance_id_to_label_to_value"
OLD_MARK, OLD_SPANS, SPANS = ":::", "span_annotation", "_spans"
FIELDS = {"text_box", "free_response", "slider", "select-one", "number", "_data"}
"""Names that stand for no option, so that the value is the answer."""
POINT = re.compile(r"scale_(\d+)")
UNITS = (code_points, utf16_units, collapsed(code_points), collapsed(utf16_units))
Given = dict[tuple[str, str], str]


def is_export(table: Table) -> bool:
    columns = set(table.columns)
    if {"user_id", STATE} <= columns or {"label_annotations", "span_annotations"} <= columns:
        return True
    if "instance_id" not in columns:
        return False
    if "user" in columns:
        return any(OLD_MARK in name for name in columns)
    if {"user_id", "labels", "spans"} <= columns:
        return all(cell.startswith("{") for cell in table.column("labels"))
    return table.columns[:2] == ["instance_id", "user_id"] and _has_options(table)


def _has_options(table: Table) -> bool:
    """Version 2 writes SCHEME.OPTION, and in a column of an option only that option's one value."""
    dotted = [name for name in table.columns[2:] if "." in name]
    return 2 * len(dotted) > len(table.columns) - 2 and any(
        name.partition(".")[2] in (*FIELDS, SPANS) or len(set(table.column(name))) <= 2 for name in dotted
    )


def read_potato(name: str, tables: list[Table], layout: Layout) -> Judgments:
    given: list[Given] = []
    entries = list(from_each(tables, lambda table: _entries(table, given)))
    _answer(entries, given)
    # Its files are all of one project, whose ids they share.
    for entry in entries if any(table.name.endswith(FILES) for table in tables) else ():
        entry.source = ""
    answered = [entry for entry in entries if entry.spans or entry.answers or not any(given)]
    return read_entries(name, "Potato", answered, layout)


def _entries(table: Table, given: list[Given]) -> Iterator[Entry]:
    for index, row in enumerate(table.rows()):
        where = table.where(index)
        person = row.get("user") or row.get("user_id") or PurePosixPath(table.name).parent.name or "annotator"
        about = {"text": row["displayed_text"]} if row.get("displayed_text") else {}
        with expecting("Potato's output", where):
            for item, chosen, marked in _in_state(row) if STATE in row else [_in_row(row)]:
                entry = Entry(where, item, person, about)
                entry.spans = sorted(_span(entry, part) for part in marked)
                given.append({key: cell for key, value in chosen.items() if (cell := as_cell(value).strip())})
                yield entry


def _in_state(row: dict[str, str]) -> Iterator[tuple[str, dict[tuple[str, str], Any], list[Any]]]:
    labels, spans = unpacked(row[STATE]), unpacked(row.get("instance_id_to_span_to_value", "")) or {}
    for item in labels | spans:
        chosen = {(option["schema"], option["name"]): value for option, value in labels.get(item, ())}
        marked = [span | {"text": quote} for span, quote in spans.get(item, ()) if quote is not None]
        yield item, chosen, marked


def _in_row(row: dict[str, str]) -> tuple[str, dict[tuple[str, str], Any], list[Any]]:
    item = row.get("instance_id") or row["id"]
    if nested := row.get("label_annotations") or row.get("labels"):
        chosen = {
            (scheme, key): value for scheme, one in unpacked(nested).items() for key, value in one.items()
        }
        spans = unpacked(row.get("span_annotations") or row.get("spans", "")) or []
        if isinstance(spans, dict):
            spans = [one for part in spans.values() for one in part]
        return item, chosen, spans
    chosen, marked = {}, list[Any]()
    for column, cell in row.items():
        scheme, mark, option = column.partition(OLD_MARK if "user" in row else ".")
        if scheme == OLD_SPANS or option == SPANS:
            marked += unpacked(cell) or []
        elif mark and not option.startswith("_room"):
            chosen[scheme, option] = cell
    return item, chosen, marked


def _span(entry: Entry, part: dict[str, Any]) -> Span:
    quote, start, end = part.get("span") or part.get("text") or None, part["start"], part["end"]
    if text := entry.about.get("text"):
        span = locate(entry.where, text, start, end, quote, *UNITS)
    else:
        span = Span(int(start), int(end), as_cell(quote), "", "")
    return tagged(span, as_cell(part.get("annotation") or part["name"]))


def _answer(entries: list[Entry], given: list[Given]) -> None:
    """A ticked option has one value throughout. Where an option's values differ, it is a question of its own."""
    seen: dict[tuple[str, str], set[str]] = defaultdict(set)
    for chosen in given:
        for key, cell in chosen.items():
            seen[key].add(values.label_key(cell))
    # A data frame fills the gaps between ticks.
    unticked = {key: {"false", "0"} if used == {"0", "1"} else {"false"} for key, used in seen.items()}
    rated = {
        scheme
        for (scheme, option), used in seen.items()
        if len(used - unticked[scheme, option]) > 1 and option not in FIELDS
    }
    options = Counter(scheme for scheme, _ in seen)
    for entry, chosen in zip(entries, given, strict=True):
        said = defaultdict(list)
        for (scheme, option), cell in chosen.items():
            if option in FIELDS or scheme in rated:
                said[scheme if options[scheme] == 1 else f"{scheme}.{option}"].append(cell)
            elif values.label_key(cell) not in unticked[scheme, option] and option != "bad_text":
                said[scheme].append(point[1] if (point := POINT.fullmatch(option)) else option)
        entry.answers = {question: as_answer(parts) for question, parts in said.items()}
