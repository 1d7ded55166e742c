"""The batch results of Amazon Mechanical Turk: a row for each assignment."""

import json
import re
from collections.abc import Iterator
from typing import Any

from studies.judgments.cells.reshaping import expecting, from_records
from studies.judgments.cells.sets import as_answer
from studies.judgments.columns import SYNONYMS, assign_roles, usual_name
from studies.judgments.exports.entries import Entry, read_entries
from studies.judgments.layout import Layout
from studies.judgments.parts import stack
from studies.judgments.readers.best_worst import read_best_worst
from studies.judgments.result import Judgments
from studies.tables import Table, column_key, tally

FORMAT = "MTurk batch results"
NUMBERED = re.compile(r"(.*?)[_\- ]?(\d+)")
PREFIX = re.compile(r"^(Input|Answer)\.", re.IGNORECASE)


def is_export(table: Table) -> bool:
    return bool(table.find("HITId") and table.find("WorkerId")) and any(map(PREFIX.match, table.columns))


def read_mturk(name: str, tables: list[Table], layout: Layout) -> Judgments:
    table = stack(name, tables) if len(tables) > 1 else tables[0]
    named = {role: [PREFIX.sub("", one) for one in names] for role, names in layout.columns.items()}
    entries, rejected = [], []
    for index, row in enumerate(table.rows()):
        fixed = {column_key(key): cell.strip() for key, cell in row.items()}
        if fixed.get("assignmentstatus", "").casefold() == "rejected" and not layout.keep_all:
            rejected.append(table.where(index))
            continue
        entry = Entry(table.where(index), fixed["hitid"], fixed["workerid"], time=fixed.get("submittime", ""))
        entry.about, entry.answers = _prefixed(row, "input."), _answers(row, entry.where)
        entries.append(entry)
    answered = {column_key(question) for entry in entries for question in entry.answers}
    if layout.shape == "bws" or named.get("best") or answered & set(SYNONYMS["best"].split()):
        records = [
            {"annotator": each.annotator, "time": each.time} | each.about | each.answers for each in entries
        ]
        flat = from_records(table.name, records, [entry.where for entry in entries])
        result = read_best_worst(flat, layout.with_roles(assign_roles(flat, named)), FORMAT)
    else:
        parts = (part for entry in entries for part in _by_item(entry))
        result = read_entries(table.name, FORMAT, parts, layout.with_roles(named))
    result.warnings += tally("Rejected assignments were left out", rejected)
    return result


def _prefixed(row: dict[str, str], prefix: str) -> dict[str, str]:
    return {key[len(prefix) :]: cell for key, cell in row.items() if key.lower().startswith(prefix)}


def _answers(row: dict[str, str], where: str) -> dict[str, str]:
    answers = {key: "" if cell == "{}" else cell for key, cell in _prefixed(row, "answer.").items()}
    packed = next((key for key in answers if key.lower() == "taskanswers"), None)
    if packed:
        with expecting("MTurk's Answer.taskAnswers", where):
            for form in json.loads(answers.pop(packed) or "[]"):
                answers |= {question: _chosen(value) for question, value in form.items()}
    # Crowd elements give `stance.label`, or for radio buttons `stance.favor`, `stance.against` as booleans.
    merged: dict[str, list[str]] = {}
    for key, cell in answers.items():
        question, _, option = key.rpartition(".")
        if question and option != "on" and cell.lower() in ("true", "false"):
            merged.setdefault(question, []).extend([option] if cell.lower() == "true" else [])
        elif cell:
            merged[question if question and option in ("label", "on") else key] = [cell]
    return {question: as_answer(cells) for question, cells in merged.items()}


def _chosen(value: Any) -> str:
    if isinstance(value, dict):
        value = value.get("label") or value.get("labels") or [key for key, on in value.items() if on is True]
    return as_answer(value)


def _by_item(entry: Entry) -> Iterator[Entry]:
    """A HIT with the inputs text1, text2 and the answers label1, label2 holds two items."""
    about, answers = _by_number(entry.about), _by_number(entry.answers)
    numbers = [number for number in about if number and number in answers]
    if len(about.keys() - {""}) < 2 or not numbers:
        about, answers, numbers = {"": entry.about}, {"": entry.answers}, [""]
    for number in numbers:
        inputs = about.get("", {}) | about[number]
        own_id = usual_name(inputs, "item")
        if own_id and own_id in about[number]:
            item = inputs.pop(own_id)
        else:
            item = f"{entry.item}-{number}" if number else entry.item
        yield Entry(entry.where, item, entry.annotator, inputs, answers[number], time=entry.time)


def _by_number(cells: dict[str, str]) -> dict[str, dict[str, str]]:
    groups: dict[str, dict[str, str]] = {}
    for key, cell in cells.items():
        match = NUMBERED.fullmatch(key)
        groups.setdefault(match[2] if match else "", {})[(match[1] or "label") if match else key] = cell
    return groups
