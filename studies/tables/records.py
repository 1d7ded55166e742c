"""JSON Lines, and JSON arrays of objects. Numbers keep their digits; nested values become JSON text."""

import json
import re
from array import array
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from studies.errors import Refusal, TooLarge
from studies.tables import limits
from studies.tables.table import Table, shorten

SURROGATE = re.compile("[\ud800-\udfff]")


class _Number(str):
    """A JSON number as it was written."""


class _Flaw(ValueError):
    """What is wrong with a record, for a caller that knows where the record is."""


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        twice = next(key for (key, _), kept in zip(pairs, [*record, None], strict=False) if key != kept)
        raise _Flaw(f"an object has the key {shorten(twice)!r} twice")
    return record


# A bare NaN is how Python programs write a missing value.
DECODER = json.JSONDecoder(
    parse_int=_Number,
    parse_float=_Number,
    parse_constant=lambda word: None if word == "NaN" else word,
    object_pairs_hook=_object,
)
TOO_DEEP = f"the JSON is nested more than {limits.MAX_JSON_DEPTH} levels deep"
_quote = json.JSONEncoder(ensure_ascii=False).encode


def read_records(name: str, text: TextIO) -> Table:
    first = next((line.strip() for line in text if line.strip()), "")
    text.seek(0)
    if not first or (first.startswith("{") and first != "{"):
        return _tabulate(name, _lines(name, text), "line")
    document = _parse(name, text.read(), 1)
    if isinstance(document, dict):
        document = [document]
    if not isinstance(document, list):
        raise Refusal(f"{name} must hold a list of JSON objects, or one object on each line.")
    return _tabulate(name, enumerate(document, 1), "record")


def _lines(name: str, text: TextIO) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(text, 1):
        if not line.isspace():
            yield number, _parse(name, line.rstrip(), number)


def _parse(name: str, source: str, line: int) -> Any:
    try:
        return DECODER.decode(source)
    except json.JSONDecodeError as error:
        cut = error.pos >= len(source.rstrip()) or error.msg.startswith("Unterminated")
        raise Refusal(
            f"{name}, line {line + error.lineno - 1} is not valid JSON: {error.msg.removesuffix(' at')} "
            f"at character {error.colno}.{' The file may be cut off.' if cut else ''}"
        ) from None
    except RecursionError:
        raise Refusal(f"{name}, line {line}: {TOO_DEEP}.") from None
    except _Flaw as flaw:
        where = name if source.lstrip().startswith("[") else f"{name}, line {line}"
        raise Refusal(f"{where}: {flaw}.") from None


def _tabulate(name: str, records: Iterable[tuple[int, Any]], unit: str) -> Table:
    columns: dict[str, list[str]] = {}
    numbers = array("L")
    for number, record in records:
        try:
            cells = _cells(record)
        except _Flaw as flaw:
            raise Refusal(f"{name}, {unit} {number}: {flaw}.") from None
        if not any(map(str.strip, cells.values())):
            continue
        if max(map(len, cells.values())) > limits.MAX_CELL_CHARACTERS:
            raise TooLarge(
                f"{name}, {unit} {number}: a value is longer than {limits.MAX_CELL_CHARACTERS:,} characters."
            )
        if cells.keys() != columns.keys() or not len(numbers) % 1000:
            new = [key for key in cells if key not in columns]
            limits.check_shape(name, len(numbers) + 1, len(columns) + len(new))
            columns.update({key: [""] * len(numbers) for key in new})
        for key, column in columns.items():
            column.append(cells.get(key, ""))
        numbers.append(number)
    if not numbers:
        raise Refusal(f"{name} is empty.")
    limits.check_shape(name, len(numbers), len(columns))
    return Table(name, columns, numbers, unit)


def _cells(record: Any) -> dict[str, str]:
    if not isinstance(record, dict):
        raise _Flaw('expected an object with named values, such as {"id": "1", "text": "…"}')
    cells = {
        key.strip() or "unnamed": value if type(value) is str else _cell(value)
        for key, value in record.items()
    }
    if len(cells) < len(record):
        raise _Flaw("two keys differ only in the spaces around them")
    everything = "".join([*cells, *cells.values()])
    if "\0" in everything:
        raise _Flaw("a text contains the NUL character (\\u0000), which cannot be stored")
    if not everything.isascii() and (half := SURROGATE.search(everything)):
        raise _Flaw(f"a text contains half a character ({half[0]!a}, a lone surrogate), such as a cut emoji")
    return cells


def _cell(value: Any) -> str:
    return "" if value is None else str(_as_json(value, 1))


def _as_json(value: Any, depth: int) -> str:
    if depth > limits.MAX_JSON_DEPTH:
        raise _Flaw(TOO_DEEP)
    if isinstance(value, _Number):
        return value
    if isinstance(value, list):
        return "[" + ", ".join([_as_json(part, depth + 1) for part in value]) + "]"
    if isinstance(value, dict):
        parts = [f"{_as_json(key, depth)}: {_as_json(part, depth + 1)}" for key, part in value.items()]
        return "{" + ", ".join(parts) + "}"
    # A NUL is handed on bare, so that the record's check finds it.
    return "\0" if isinstance(value, str) and "\0" in value else _quote(value)
