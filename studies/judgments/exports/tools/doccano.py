"""doccano's JSON Lines export: a file for each annotator, named after them."""

import json
from collections.abc import Iterator
from pathlib import PurePosixPath

from studies.judgments.cells.reshaping import as_cell, expecting
from studies.judgments.cells.sets import as_answer
from studies.judgments.cells.spans import utf16_units
from studies.judgments.columns import assign_roles
from studies.judgments.exports.entries import Entry, from_each, read_entries
from studies.judgments.layout import Layout
from studies.judgments.result import Judgments
from studies.tables import Table, listing, tally

ANNOTATIONS = ("label", "labels", "entities", "cats")
NOT_ABOUT_THE_ITEM = ("id", "item", "relations", "Comments", *ANNOTATIONS)


def is_export(table: Table) -> bool:
    lists = [table.column(name) for name in ANNOTATIONS if name in table.columns]
    return (
        bool(lists and table.find("text", "data"))
        and all(cell.startswith("[") or not cell for cells in lists for cell in cells)
        and all(map(_is_json, (next(filter("[]".__ne__, filter(None, cells)), "[]") for cells in lists)))
        and any(map(any, lists))
        and "annotator" not in assign_roles(table, {})
    )


def _is_json(cell: str) -> bool:
    """A data frame writes a list with single quotation marks."""
    return not cell.startswith("['")


def read_doccano(name: str, tables: list[Table], layout: Layout) -> Judgments:
    several = len(tables) > 1 and len({PurePosixPath(table.name).stem for table in tables}) == 1
    entries = list(from_each(tables, lambda table: _entries(table, several=several)))
    # Every member of a project gets a file with all texts, also one who has opened none.
    active = {entry.annotator for entry in entries if entry.spans or entry.answers}
    idle = sorted({entry.annotator for entry in entries} - active)
    entries = [entry for entry in entries if entry.annotator in active]
    result = read_entries(name, "doccano", entries, layout)
    if idle:
        result.warnings.append(f"Members who labelled nothing were left out: {listing(idle)}.")
    if result.shape != "spans":
        return result
    bare = [entry.where for entry in entries if not entry.spans and not any(entry.answers.values())]
    what = "Texts without spans count as judged, though doccano also exports those that nobody opened"
    result.warnings += tally(what, bare)
    shifted = [entry.where for entry in entries if entry.spans and max(entry.about["text"]) > "\uffff"]
    what = "Texts with emoji, whose offsets were read as UTF-16 with no quote to check them against"
    result.warnings += tally(what, shifted)
    return result


def _entries(table: Table, *, several: bool) -> Iterator[Entry]:
    path = PurePosixPath(table.name)
    # Where everybody has a project of their own, the files are named alike.
    annotator = str(path.parent).removesuffix(".zip") if several else path.stem
    text_column = table.require("text", "data")
    for index, row in enumerate(table.rows()):
        text = row.pop(text_column)
        about = {key: value for key, value in row.items() if key not in NOT_ABOUT_THE_ITEM} | {"text": text}
        item = row.get("item") or row.get("id") or str(index + 1)
        entry = Entry(table.where(index), item, annotator, about)
        with expecting("a doccano export", entry.where):
            parts = [part for key in ANNOTATIONS for part in json.loads(row.get(key) or "[]")]
            if labels := [part for part in parts if not isinstance(part, list | dict)]:
                entry.answers["label"] = as_answer(labels)
            for part in parts:
                if isinstance(part, dict):
                    part = [part["start_offset"], part["end_offset"], part["label"]]
                if isinstance(part, list):
                    start, end, tag = part
                    entry.mark(start, end, as_cell(tag), utf16_units)
        yield entry
