"""A JSON file that is one object: records keyed by their ids, or a data frame as pandas writes it."""

from collections.abc import Collection, Iterable
from typing import Any

from studies.tables.table import column_key

Record = dict[str, Any]
WRAPPERS = ("data", "records", "rows", "items", "examples", "instances", "results")


def records_in(document: Record, expected: Collection[str]) -> list[Any]:
    """An object that has none of the known forms is a single record."""
    values, named = list(document.values()), _named(document, expected)
    if not values:
        return [document]
    if document.keys() - {"index"} == {"columns", "data"} and all(_is_list(one) for one in values):
        return _split_frame(document)
    if all(isinstance(one, dict) for one in values):
        return _by_column(document) if _keys_are_columns(document, expected) else _by_id(document)
    lists = [key for key, one in document.items() if _is_list(one, dict) and one]
    if len(lists) == 1 and (len(values) == 1 or (lists[0] in WRAPPERS and not named)):
        return document[lists[0]]
    if len(values) > 1 and all(_is_list(one) for one in values):
        if not named and all(_is_list(one, dict) for one in values):
            return [_with_id(key, part) for key, parts in document.items() for part in parts]
        if len(set(map(len, values))) == 1:
            return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
        if not named:
            return [{"id": key, "annotations": labels} for key, labels in document.items()]
    if expected and not named and len(values) > 2 and not any(isinstance(one, list | dict) for one in values):
        return [{"id": key, "value": value} for key, value in document.items()]
    return [document]


def _is_list(value: Any, of: type = object) -> bool:
    return isinstance(value, list) and all(isinstance(part, of) for part in value)


def _named(keys: Iterable[str], expected: Collection[str]) -> int:
    return len(set(map(column_key, keys)).intersection(expected))


def _counts_rows(keys: Collection[Any]) -> bool:
    return list(keys) == list(map(str, range(len(keys))))


def _keys_are_columns(document: dict[str, Record], expected: Collection[str]) -> bool:
    """Where nothing tells, the outer keys become rows, and the table raises the doubts that any such table does."""
    inner = dict.fromkeys(key for record in document.values() for key in record)
    if (outside := _named(document, expected)) != (inside := _named(inner, expected)):
        return outside > inside
    if all(map(str.isdigit, document)):
        return False
    return _counts_rows(inner) or (all(map(str.isdigit, inner)) and len(inner) > len(document))


def _by_column(document: dict[str, Record]) -> list[Record]:
    rows: dict[str, Record] = {}
    for name, cells in document.items():
        for key, cell in cells.items():
            rows.setdefault(key, {})[name] = cell
    return _with_index(list(rows), list(rows.values()))


def _split_frame(document: Record) -> list[Any]:
    names, rows = list(map(str, document["columns"])), document["data"]
    index = document.get("index") or rows
    if len(index) != len(rows) or not all(_is_list(row) and len(row) == len(names) for row in rows):
        return [document]
    records = [dict(zip(names, row, strict=True)) for row in rows]
    return _with_index(index, records) if "index" in document else records


def _with_index(index: list[Any], records: list[Record]) -> list[Record]:
    if _counts_rows(index):
        return records
    return [{"index": key} | record for key, record in zip(index, records, strict=True)]


def _by_id(document: dict[str, Record]) -> list[Record]:
    if all("id" in record for record in document.values()) and _counts_rows(document):
        return list(document.values())
    return [_with_id(key, record) for key, record in document.items()]


def _with_id(key: str, record: Record) -> Record:
    return {"id" if record.get("id", key) == key else "index": key} | record
