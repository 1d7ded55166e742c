"""Tables written out, row by row.

`csv_lines` and `jsonl_lines` are for programs and keep every text exactly. `spreadsheet_csv_lines` and
`write_xlsx` are for people, and no text in them becomes a formula. A row is a mapping by column name, or a
sequence in the order of the columns.
"""

import csv
import datetime
import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import IO, Any

from studies.errors import TooLarge

Row = Mapping[str, Any] | Sequence[Any]

XLSX_ROWS = 1_048_576
XLSX_COLUMNS = 16_384
XLSX_CELL_CHARACTERS = 32_767
FORMULA_START = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
LOOKS_ESCAPED = re.compile(rf"'+({FORMULA_START.pattern})")
PLAIN_NUMBER = re.compile(r"-\d+(\.\d+)?")


class _Echo:
    """Makes `csv.writer` return each line instead of storing it."""

    def write(self, line: str) -> str:
        return line


_as_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False, check_circular=False).encode


def _plain(value: Any) -> str | int | float:
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        return ""
    if isinstance(value, bool | dict | list | tuple):
        return _as_json(value)
    return value if isinstance(value, int | float) else str(value)


def _with_header(columns: Sequence[str], rows: Iterable[Row]) -> Iterator[list[str | int | float]]:
    for row in chain([columns], rows):
        values = map(row.get, columns) if isinstance(row, Mapping) else row
        yield [value if type(value) is str else _plain(value) for value in values]


def csv_lines(columns: Sequence[str], rows: Iterable[Row]) -> Iterator[str]:
    """RFC 4180 lines, the header first. None is an empty cell; booleans, lists and dicts are JSON."""
    return map(csv.writer(_Echo()).writerow, _with_header(columns, rows))


def jsonl_lines(rows: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    for row in rows:
        # Many readers, str.splitlines among them, end a line at these three.
        line = _as_json(row).replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")
        yield line.replace("\x85", "\\u0085") + "\n"


def spreadsheet_csv_lines(columns: Sequence[str], rows: Iterable[Row]) -> Iterator[str]:
    """CSV that Excel opens as UTF-8, with an apostrophe before any text that would start a formula."""
    # All texts are quoted, since a spreadsheet may split at semicolons too.
    writer = csv.writer(_Echo(), quoting=csv.QUOTE_NONNUMERIC)
    mark = "\ufeff"
    for row in _with_header(columns, rows):
        yield mark + writer.writerow(map(_defuse, row))
        mark = ""


def _defuse(cell: str | int | float) -> str | int | float:
    if isinstance(cell, str) and FORMULA_START.match(cell) and not PLAIN_NUMBER.fullmatch(cell):
        return "'" + cell
    return cell


def write_xlsx(
    target: Path | IO[bytes], columns: Sequence[str], rows: Iterable[Row], sheet: str = "Data"
) -> None:
    """One sheet, in constant memory. Strings stay text; the same rows give the same bytes."""
    import xlsxwriter

    if len(columns) > XLSX_COLUMNS:
        raise TooLarge(f"A sheet holds at most {XLSX_COLUMNS:,} columns. Choose CSV instead.")
    with xlsxwriter.Workbook(target, {"constant_memory": True, "use_zip64": True}) as book:
        book.set_properties({"created": datetime.datetime(2000, 1, 1)})
        page = book.add_worksheet(sheet)
        page.freeze_panes(1, 0)
        bold, text = book.add_format({"bold": True, "num_format": "@"}), book.add_format({"num_format": "@"})
        for number, row in enumerate(_with_header(columns, rows)):
            if number == XLSX_ROWS:
                raise TooLarge(f"A sheet holds at most {XLSX_ROWS:,} rows. Choose CSV instead.")
            for place, cell in enumerate(row):
                if not isinstance(cell, str) and abs(cell) < 10**15:
                    page.write_number(number, place, cell)
                elif len(str(cell)) > XLSX_CELL_CHARACTERS:
                    raise TooLarge(
                        f"Row {number + 1} has a text longer than the {XLSX_CELL_CHARACTERS:,} characters "
                        "that a spreadsheet's cell holds. Choose CSV instead."
                    )
                elif cell != "":
                    _write_text(page, number, place, str(cell), text if number else bold)


def _write_text(page: Any, number: int, place: int, cell: str, style: Any) -> None:
    if cell.startswith("<r>") and cell.endswith("</r>"):
        # XlsxWriter takes such a string for its own rich-text markup and would not escape it.
        page.write_rich_string(number, place, cell[:1], cell[1:2], cell[2:], style)
    else:
        page.write_string(number, place, cell, style)
