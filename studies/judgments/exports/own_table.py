"""The answers.csv and answers.xlsx that Standpoint exports for a round. Only the rows marked `counted` count."""

import json

from studies.judgments.best_worst import read_best_worst
from studies.judgments.columns import ITEM_ROLES, assign_roles
from studies.judgments.exports.entries import Entry, read_entries
from studies.judgments.layout import Layout
from studies.judgments.reshaping import as_cell, expecting, from_records
from studies.judgments.result import Judgments, Span
from studies.tables import Table
from studies.tables.writing import LOOKS_ESCAPED

FORMAT = "Standpoint answers"


def is_export(table: Table) -> bool:
    columns = set(table.columns)
    return {"annotator", "counted", "not_counted_because"} <= columns and bool({"item", "best"} & columns)


def read_own_table(table: Table, layout: Layout) -> Judgments:
    rows, places, uncounted = [], [], []
    for index, row in enumerate(table.rows()):
        # A spreadsheet that has saved the file writes TRUE.
        if row["counted"].casefold() != "true":
            uncounted.append(table.where(index))
            continue
        if table.framing.separator:
            row = {name: cell[1:] if LOOKS_ESCAPED.match(cell) else cell for name, cell in row.items()}
        rows.append(row)
        places.append(table.where(index))
    if "best" in table.columns:
        flat = from_records(table.name, rows, places)
        roles = assign_roles(flat, ({"time": ["answered"]} if flat.find("answered") else {}) | layout.columns)
        result = read_best_worst(flat, layout.with_roles(roles).otherwise(missing=[]), FORMAT)
    else:
        result = read_entries(table.name, FORMAT, map(_entry, rows, places), layout)
    simulated = {row["annotator"]: row.get("simulated", "").casefold() for row in rows}
    if "true" in simulated.values():
        result.attributes["simulated"] = simulated
        result.warnings.append("Some or all of these annotators are simulated.")
    if uncounted:
        result.warn("Answers that the round does not count were left out", len(uncounted), uncounted[0])
    return result


def _entry(row: dict[str, str], where: str) -> Entry:
    entry = Entry(where, row["item"], row["annotator"], time=row.get("answered", ""))
    entry.about = {name: row[name] for name in ITEM_ROLES if name in row}
    entry.answers = {
        name.removesuffix(".label"): cell for name, cell in row.items() if name.rpartition(".")[2] == "label"
    }
    with expecting("an answer of Standpoint's", where):
        entry.spans = [
            Span(int(span["start"]), int(span["end"]), *map(as_cell, map(span.get, Span._fields[2:])))
            for span in json.loads(row.get("spans") or "[]")
        ]
    return entry
