"""Argilla's records: nested as `to_json` writes them, or flattened as in its Hugging Face datasets."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from studies.judgments.cells.reshaping import as_cell, expecting
from studies.judgments.cells.sets import as_answer
from studies.judgments.exports.entries import Entry, from_each, longest, read_entries, unpacked, with_text
from studies.judgments.layout import Layout
from studies.judgments.result import Judgments
from studies.tables import Table, tally

USERS = ".responses.users"
ITS_OWN = {"id", "external_id", "_server_id", "status", "inserted_at", "updated_at", "vectors", "suggestions"}
NESTED = ("fields", "metadata", "responses")
RANKED = " > "


class Response(NamedTuple):
    question: str
    user: Any
    value: Any
    status: str | None


def is_export(table: Table) -> bool:
    columns = set(table.columns)
    if any(name.endswith(USERS) and name.removesuffix(".users") in columns for name in columns):
        return True
    if {"fields", "responses"} <= columns:
        return any("user_id" in cell for cell in table.column("responses"))
    return bool(_old_questions(table))


def _old_questions(table: Table) -> list[str]:
    """Version 1 had a column of responses for each question, beside one of suggestions."""
    return [
        name
        for name in table.columns
        if f"{name}-suggestion" in table.columns and any("user_id" in cell for cell in table.column(name))
    ]


def read_argilla(name: str, tables: list[Table], layout: Layout) -> Judgments:
    left_out: dict[str, list[str]] = {"discarded": [], "draft": []}
    entries = from_each(tables, lambda table: _entries(table, layout, left_out))
    result = read_entries(name, "Argilla", entries, layout)
    for status, places in left_out.items():
        result.warnings += tally(f"{status.capitalize()} responses were left out", places)
    if any(
        "responses" in table.columns and "status" not in "".join(table.column("responses"))
        for table in tables
    ):
        result.warnings.append(
            "Argilla's nested records do not say which responses are drafts or were discarded, so all count. "
            "Export with flatten=True to leave those out."
        )
    return result


def _entries(table: Table, layout: Layout, left_out: dict[str, list[str]]) -> Iterator[Entry]:
    counted = ("submitted", None, "draft") if layout.keep_all else ("submitted", None)
    old = _old_questions(table)
    marks = (".responses", ".suggestion", "-suggestion")
    fields = [
        name
        for name in table.columns
        if name not in {*ITS_OWN, *NESTED, *old} and not any(mark in name for mark in marks)
    ]
    likeliest = longest(table, fields)
    for index, row in enumerate(table.rows()):
        where = table.where(index)
        with expecting("an Argilla record", where):
            shown = {key: as_cell(value) for key, value in (unpacked(row.get("fields", "")) or {}).items()}
            about = {key: as_cell(value) for key, value in (unpacked(row.get("metadata", "")) or {}).items()}
            about |= {name: row[name] for name in fields} | shown
            item = row.get("external_id") or row.get("id") or str(index + 1)
            described = with_text(about, next(iter(shown), likeliest))
            by_user: dict[str, Entry] = {}
            dropped: dict[str, str] = {}
            for response in _responses(row, old):
                user = as_cell(response.user) or "annotator"
                if response.status not in counted:
                    dropped[user] = "draft" if response.status == "draft" else "discarded"
                else:
                    _add(by_user.setdefault(user, Entry(where, item, user, described)), response)
        for status in dropped.values():
            left_out[status].append(where)
        yield from by_user.values()


def _responses(row: dict[str, str], old: list[str]) -> Iterator[Response]:
    for name, cell in row.items():
        if name.endswith(USERS) and (users := unpacked(cell)):
            question = name.removesuffix(USERS)
            values = unpacked(row[f"{question}.responses"])
            states = unpacked(row.get(f"{question}.responses.status", "")) or [None] * len(users)
            yield from (Response(question, *parts) for parts in zip(users, values, states, strict=True))
    nested = unpacked(row.get("responses", "")) or {}
    if isinstance(nested, list):
        for one in nested:
            for question, answer in (one.get("values") or {}).items():
                yield Response(question, one.get("user_id"), answer["value"], one.get("status"))
        return
    for question, given in (nested | {name: unpacked(row[name]) for name in old}).items():
        yield from (
            Response(question, one["user_id"], one["value"], one.get("status")) for one in given or ()
        )


def _add(entry: Entry, response: Response) -> None:
    value = response.value
    parts = value if isinstance(value, list) else []
    if parts and isinstance(parts[0], dict) and "start" in parts[0]:
        for part in parts:
            entry.mark(part["start"], part["end"], as_cell(part["label"]))
        entry.spans.sort()
    elif parts and isinstance(parts[0], dict):
        ranked = sorted(parts, key=lambda part: part.get("rank") or len(parts))
        entry.answers[response.question] = RANKED.join(as_cell(part["value"]) for part in ranked)
    elif cell := as_answer(value):
        entry.answers[response.question] = cell
