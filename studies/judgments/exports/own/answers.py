"""The answers.jsonl, answers.csv and answers.xlsx that Standpoint exports for a round."""

import json
from typing import Any

from studies.judgments.cells.reshaping import as_cell, expecting, from_records
from studies.judgments.columns import LATER, NOT_OFFERED, assign_roles
from studies.judgments.exports.entries import Entry, read_entries
from studies.judgments.exports.own.release_tables import FLAGS, as_span, read_answers
from studies.judgments.layout import Layout
from studies.judgments.parts import stack
from studies.judgments.readers.best_worst import read_best_worst
from studies.judgments.result import Judgments
from studies.tables import Table, tally
from studies.tables.writing import LOOKS_ESCAPED

FORMAT = "Standpoint answers"
VOTES = {True: "agree", False: "disagree", None: "pass"}
NOT_COUNTED = ("surplus", "excluded")
ONLY_BLIND = "The blind answers were read, and not those given after a discussion"
BLIND, REPLACED = "blind", "replaced after discussion"


def is_lines(table: Table) -> bool:
    return {"annotator", "items", "value"} <= set(table.columns)


def read_own_answers(name: str, tables: list[Table], layout: Layout) -> Judgments:
    table = stack(name, tables) if len(tables) > 1 else tables[0]
    entries, choices, places, uncounted, later = [], [], [], [], []
    sets: set[str] = set()
    for index, row in enumerate(table.rows()):
        where, time = table.where(index), row.get("answered", "")
        marked = any(row.get(mark) == "true" for mark in NOT_COUNTED)
        if row.get(LATER):
            later.append(where)
            if not row.get("blind_value"):
                continue
            row = {**row, "value": row["blind_value"], NOT_OFFERED: row.get(f"blind_{NOT_OFFERED}", "")}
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
                for key, options in json.loads(row.get(NOT_OFFERED) or "{}").items():
                    entries[-1].not_offered[key] = tuple(map(as_cell, options))
                sets.update(key for key, answer in value.items() if _is_set(key, answer))
    if choices:
        flat = from_records(table.name, choices, places)
        result = read_best_worst(flat, layout.with_roles(assign_roles(flat, layout.columns)), FORMAT)
    else:
        result = read_entries(table.name, FORMAT, entries, layout, free_text=True, sets=sets)
    if table.find("simulated") and "true" in table.column("simulated"):
        result.attributes["simulated"] = dict(
            zip(table.column("annotator"), table.column("simulated"), strict=True)
        )
        result.warnings.append("Some or all of these annotators are simulated.")
    result.warnings += tally("Checks, repeats, and surplus and excluded answers were left out", uncounted)
    result.warnings += tally(ONLY_BLIND, later)
    return result


def _with_value(entry: Entry, value: dict[str, Any]) -> Entry:
    for key, answer in value.items():
        if key == "spans":
            entry.spans = list(map(as_span, answer))
        elif key == "agree" and isinstance(answer, bool | None):
            entry.answers[key] = VOTES[answer]
        elif _is_set(key, answer):
            entry.answers[key] = json.dumps(answer, ensure_ascii=False)
        else:
            entry.answers[key] = as_cell(answer)
    return entry


def _is_set(key: str, answer: Any) -> bool:
    return (
        key not in ("spans", FLAGS)
        and isinstance(answer, list)
        and all(isinstance(one, str) for one in answer)
    )


def is_table(table: Table) -> bool:
    columns = set(table.columns)
    return {"annotator", "counted", "not_counted_because"} <= columns and bool({"item", "best"} & columns)


def read_own_table(name: str, tables: list[Table], layout: Layout) -> Judgments:
    """Only the rows marked `counted` count, and after a discussion only the blind ones, replaced or not."""
    table = stack(name, tables) if len(tables) > 1 else tables[0]
    # A spreadsheet that has saved the file writes TRUE.
    uncounted = [row for row, cell in enumerate(table.column("counted")) if cell.casefold() != "true"]
    later = []
    if BLIND in table.columns:
        reasons = table.column("not_counted_because")
        uncounted = [row for row in uncounted if reasons[row] != REPLACED]
        later = [row for row, cell in enumerate(table.column(BLIND)) if cell.casefold() == "false"]
    counted = table.without([table.numbers[row] for row in sorted({*uncounted, *later})])
    if table.framing.separator:
        counted = counted.replacing({name: _unescaped(counted.column(name)) for name in table.columns})
    result = read_answers(counted, layout, FORMAT)
    result.warnings += tally("Answers that the round does not count were left out", uncounted, table.where)
    result.warnings += tally(ONLY_BLIND, later, table.where)
    return result


def _unescaped(cells: list[str]) -> list[str]:
    return [cell[1:] if LOOKS_ESCAPED.match(cell) else cell for cell in cells]
