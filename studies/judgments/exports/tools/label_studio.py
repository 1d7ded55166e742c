"""Label Studio's JSON export."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from studies.judgments.cells.offsets import code_points, collapsed, in_browser, locate, tagged, utf16_units
from studies.judgments.cells.reshaping import as_cell, expecting
from studies.judgments.columns import SYNONYMS
from studies.judgments.exports.entries import read_entries
from studies.judgments.exports.entry import Entry, from_each
from studies.judgments.layout import Layout
from studies.judgments.result import Judgments, Span
from studies.tables import Table
from studies.tables.table import listing, tally

# Code points today, UTF-16 in 2021. The quote decides.
UNITS = (code_points, utf16_units, in_browser(code_points), in_browser(utf16_units), collapsed(code_points))
ANSWER_TYPES = ("choices", "rating", "number", "taxonomy")
Entries = Callable[[Table, list[str], set[str]], Iterator[Entry]]
"""It notes the places of what was skipped, and the types of results that it cannot read."""


def is_export(table: Table) -> bool:
    return bool(table.find("data") and table.find("annotations", "completions"))


def read_label_studio(name: str, tables: list[Table], layout: Layout) -> Judgments:
    return read_results(name, "Label Studio", tables, _entries, layout)


def read_results(name: str, format: str, tables: list[Table], entries: Entries, layout: Layout) -> Judgments:
    skipped: list[str] = []
    unread: set[str] = set()
    result = read_entries(name, format, from_each(tables, lambda one: entries(one, skipped, unread)), layout)
    result.warnings += tally("Skipped annotations and tasks without any were left out", skipped)
    if unread:
        result.warnings.append(f"Results of these types were left out: {listing(sorted(unread))}.")
    return result


def _entries(table: Table, skipped: list[str], unread: set[str]) -> Iterator[Entry]:
    ids = table.column("id") if table.find("id") else [str(row + 1) for row in range(len(table))]
    tasks = zip(
        ids, table.column("data"), table.column(table.require("annotations", "completions")), strict=True
    )
    for index, (task, data, annotations) in enumerate(tasks):
        where = table.where(index)
        with expecting("a Label Studio task", where):
            about = {key: as_cell(value) for key, value in json.loads(data).items()}
            # The researcher's own id is the one that their other files use.
            item = about.pop("item", "") or about.pop("id", "") or task
            if about and "text" not in about:
                key = next((key for key in SYNONYMS["text"].split() if key in about), next(iter(about)))
                about["text"] = about.pop(key)
            for annotation in json.loads(annotations or "[]") or [None]:
                if annotation is None or annotation.get("was_cancelled"):
                    skipped.append(where)
                    continue
                person = annotation.get("completed_by", "annotator")
                if isinstance(person, dict):
                    person = person.get("email") or person["id"]
                time = as_cell(annotation.get("updated_at") or annotation.get("created_at"))
                entry = Entry(where, item, as_cell(person), about, time=time)
                add_results(entry, annotation["result"], unread)
                yield entry


def add_results(entry: Entry, results: list[dict[str, Any]], unread: set[str]) -> None:
    # A region's tags, and any choices made for it, are separate results with the same id.
    regions: dict[Any, list[Span]] = {}
    for number, result in enumerate(sorted(results, key=lambda result: result["type"] != "labels")):
        form, value = result["type"], result.get("value", {})
        if form in ("labels", "choices") and "start" in value:
            text = entry.about.get(result.get("to_name", ""), entry.about.get("text", ""))
            span = locate(entry.where, text, value["start"], value["end"], value.get("text"), *UNITS)
            if text != entry.about["text"]:
                entry.about = entry.about | {"text": text}
            region = regions.setdefault((result.get("id", number), span), [])
            _add_tags(region, span, list(map(as_cell, value[form])))
        elif form in ANSWER_TYPES and "start" not in value:
            entry.answers[as_cell(result["from_name"])] = as_cell(_chosen(value[form]))
        else:
            unread.add(as_cell(form))
    entry.spans = sorted(span for region in regions.values() for span in region)


def _chosen(value: Any) -> Any:
    """A taxonomy's choice is its path."""
    if isinstance(value, list):
        return [" > ".join(part) if isinstance(part, list) else part for part in value]
    return value


def _add_tags(region: list[Span], bare: Span, tags: list[str]) -> None:
    """A stance and a target on one region make one span. Two targets, or two stances, make two."""
    for tag in tags or [""]:
        new = tagged(bare, tag)
        fitting = [
            place
            for place, span in enumerate(region)
            if not (span.target and new.target) and not (span.stance and new.stance)
        ]
        for place in fitting:
            region[place] = tagged(region[place], tag) if tag else region[place]
        if not fitting:
            region.append(new)
