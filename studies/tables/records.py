"""JSON Lines and JSON. Numbers keep their digits; nested values become JSON text."""

import json
import re
from array import array
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import repeat
from json.encoder import encode_basestring as _quote
from typing import Any, TextIO

from studies.errors import Refusal, TooLarge
from studies.tables import limits
from studies.tables.grid import build_table
from studies.tables.keyed import records_in
from studies.tables.spilling import GrowingColumn, NewColumn
from studies.tables.table import Framing, Table, shorten

SPACE = " \t\r\n"
LIST_OF_OBJECTS = re.compile(rf"[{SPACE}]*\[[{SPACE}]*(?=\{{)")
COMMA = re.compile(f"[{SPACE}]*,[{SPACE}]*")
WORDS = {None: "null", True: "true", False: "false"}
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


def read_records(
    name: str, text: TextIO, expected: Collection[str], framing: Framing, new_column: NewColumn = list
) -> Table:
    first, second = first_lines(text)
    if not first or are_records(first, second):
        return tabulate(name, numbered_records(name, text), "line", new_column).without(framing.skip_rows)
    source = text.read()
    if opening := LIST_OF_OBJECTS.match(source):
        elements = enumerate(_elements(name, source, opening.end()), 1)
        return tabulate(name, elements, "record", new_column).without(framing.skip_rows)
    document = _parse(name, source, 1)
    unit = "record"
    if isinstance(document, dict):
        records = records_in(document, expected)
        unit = "line" if not second and records and records[0] is document else unit
        document = records
    if not isinstance(document, list):
        raise Refusal(f"{name} must hold a list of JSON objects, or one object on each line.")
    if document and all(isinstance(row, list) for row in document):
        # Rows without names for their cells are what a sheet has.
        bare = tabulate(name, enumerate(map(_by_place, document), 1), unit)
        rows = (list(row.values()) for row in bare.rows())
        return build_table(name, rows, expected, framing, delimited=False)
    return tabulate(name, enumerate(document, 1), unit).without(framing.skip_rows)


def first_lines(text: TextIO) -> tuple[str, str]:
    filled = (line.strip() for line in text if line.strip())
    lines = next(filled, ""), next(filled, "")
    text.seek(0)
    return lines


def are_records(line: str, following: str) -> bool:
    """Whether a first line is one of JSON Lines, and not the start of an object that goes on."""
    if not (line.startswith("{") and following):
        return False
    is_whole = line.endswith("}") and line.count("{") == line.count("}")
    return is_whole or (following.startswith("{") and not line.endswith(("[", ",", ":")))


def _by_place(row: list[Any]) -> dict[str, Any]:
    return {str(place): cell for place, cell in enumerate(row)}


def numbered_records(name: str, text: TextIO) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(text, 1):
        if not line.isspace():
            yield number, _parse(name, line.rstrip(), number)


def _elements(name: str, source: str, start: int) -> Iterator[Any]:
    """Those of a list, one at a time. All of them at once would take ten times the size of the file."""
    with suppress(ValueError, RecursionError):
        element, end = DECODER.raw_decode(source, start)
        while comma := COMMA.match(source, end):
            yield element
            element, end = DECODER.raw_decode(source, comma.end())
        if source[end:].strip(SPACE) == "]":
            yield element
            return
    # This refuses the file, with the place and the cause.
    _parse(name, source, 1)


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


def tabulate(name: str, records: Iterable[tuple[int, Any]], unit: str, new_column: NewColumn = list) -> Table:
    columns: dict[str, GrowingColumn] = {}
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
            for key in new:
                columns[key] = new_column()
                columns[key].extend(repeat("", len(numbers)))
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
    cell = "" if value is None else str(_as_json(value, 1))
    # A NUL is handed on bare, so that the record's check finds it.
    return "\0" if "\\u0000" in cell and "\\u0000" in cell.replace("\\\\", "") else cell


def _as_json(value: Any, depth: int) -> str:
    """Most parts of a list or an object are plain texts, which are spared a call."""
    kind = type(value)
    if kind is _Number:
        return value
    if kind is not dict and kind is not list:
        return WORDS.get(value) or _quote(value)
    if value and depth >= limits.MAX_JSON_DEPTH:
        raise _Flaw(TOO_DEEP)
    parts = []
    if kind is list:
        for part in value:
            parts.append(_quote(part) if type(part) is str else _as_json(part, depth + 1))
        return f"[{', '.join(parts)}]"
    for key, part in value.items():
        parts.append(f"{_quote(key)}: {_quote(part) if type(part) is str else _as_json(part, depth + 1)}")
    return f"{{{', '.join(parts)}}}"
