"""The answers.jsonl that Standpoint exports for a round."""

import json
from typing import Any

from studies.judgments.cells.reshaping import as_cell, expecting, from_records
from studies.judgments.columns import assign_roles
from studies.judgments.exports.entries import read_entries
from studies.judgments.exports.entry import Entry
from studies.judgments.exports.own.release_tables import as_span
from studies.judgments.layout import Layout
from studies.judgments.parts import stack
from studies.judgments.readers.best_worst import read_best_worst
from studies.judgments.result import Judgments
from studies.tables import Table
from studies.tables.table import tally

FORMAT = "Standpoint answers"
VOTES = {True: "agree", False: "disagree", None: "pass"}
NOT_COUNTED = ("surplus", "excluded")


def is_export(table: Table) -> bool:
    return {"annotator", "items", "value"} <= set(table.columns)


def read_own_answers(name: str, tables: list[Table], layout: Layout) -> Judgments:
    table = stack(name, tables) if len(tables) > 1 else tables[0]
    entries, choices, places, uncounted = [], [], [], []
    for index, row in enumerate(table.rows()):
        where, time = table.where(index), row.get("answered", "")
        marked = any(row.get(mark) == "true" for mark in NOT_COUNTED)
        if marked or not row["value"] or (row.get("purpose") or "work") != "work":
            uncounted.append(where)
            continue
        with expecting("an answer of Standpoint's", where):
            items, value = list(map(as_cell, json.loads(row["items"]))), json.loads(row["value"])
            if len(items) > 1:
                record = {f"item{place}": item for place, item in enumerate(items, 1)}
                record |= {role: as_cell(value[role]) for role in ("best", "worst")}
                choices.append(record | {"annotator": row["annotator"]} | ({"time": time} if time else {}))
                places.append(where)
            else:
                entries.append(_with_value(Entry(where, items[0], row["annotator"], time=time), value))
    if choices:
        flat = from_records(table.name, choices, places)
        result = read_best_worst(flat, layout.with_roles(assign_roles(flat, layout.columns)), FORMAT)
    else:
        result = read_entries(table.name, FORMAT, entries, layout, free_text=True)
    if table.find("simulated") and "true" in table.column("simulated"):
        result.attributes["simulated"] = dict(
            zip(table.column("annotator"), table.column("simulated"), strict=True)
        )
        result.warnings.append("Some or all of these annotators are simulated.")
    result.warnings += tally("Checks, repeats, and surplus and excluded answers were left out", uncounted)
    return result


def _with_value(entry: Entry, value: dict[str, Any]) -> Entry:
    for key, answer in value.items():
        if key == "spans":
            entry.spans = list(map(as_span, answer))
        elif key == "agree" and isinstance(answer, bool | None):
            entry.answers[key] = VOTES[answer]
        else:
            entry.answers[key] = as_cell(answer)
    return entry
