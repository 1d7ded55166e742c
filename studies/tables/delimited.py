"""CSV and TSV: which separator a file uses, and whether its quotation marks are syntax or text."""

import csv
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple, TextIO

from studies.errors import Refusal, TooLarge
from studies.tables import limits
from studies.tables.grid import Row, build_pieces, filled, find_header, is_blank, matches, top_rows
from studies.tables.spilling import NewColumn
from studies.tables.table import Framing, Table

SEPARATORS = "\t,;|"
# No file that gets this far contains NUL, so it splits nothing.
SINGLE_COLUMN = "\0"
DECLARATION = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*\s*', re.IGNORECASE)
QUOTED_CELL = re.compile(r'"(?:[^"]++|"")*+"')

csv.field_size_limit(limits.MAX_CELL_CHARACTERS)


class Dialect(NamedTuple):
    separator: str
    quoted: bool = True
    spaced: bool = False


def read_delimited(
    name: str, text: TextIO, expected: Collection[str], framing: Framing, new_column: NewColumn = list
) -> Table:
    return next(delimited_pieces(name, text, expected, framing, new_column=new_column))


def delimited_pieces(
    name: str,
    text: TextIO,
    expected: Collection[str],
    framing: Framing,
    size: int | None = None,
    new_column: NewColumn = list,
) -> Iterator[Table]:
    if _has_long_line(text):
        raise TooLarge(f"{name} has a line longer than {limits.MAX_CELL_CHARACTERS:,} characters.")
    text.seek(0)
    declared = DECLARATION.fullmatch(text.readline(100))
    separators = framing.separator or (declared[1] if declared else SEPARATORS + SINGLE_COLUMN)
    dialect = _find_dialect(text, separators, expected)
    framing = replace(framing, separator=dialect.separator.strip(SINGLE_COLUMN) or None)
    try:
        yield from build_pieces(
            name, _rows(text, dialect), expected, framing, delimited=True, size=size, new_column=new_column
        )
    except csv.Error as error:
        raise _explain(name, text, dialect, str(error)) from None


def _has_long_line(text: TextIO) -> bool:
    """Such a line would fill a whole piece of half its length, and pieces are quicker to look through."""
    half = (limits.MAX_CELL_CHARACTERS + 1) // 2
    if not any(len(piece) == half and "\n" not in piece for piece in iter(lambda: text.read(half), "")):
        return False
    text.seek(0)
    return max(map(len, text)) > limits.MAX_CELL_CHARACTERS


def _rows(text: TextIO, dialect: Dialect, strict: bool = True) -> Iterator[Row]:
    text.seek(0)
    if not DECLARATION.fullmatch(text.readline(100)):
        text.seek(0)
    return csv.reader(
        text,
        delimiter=dialect.separator,
        quoting=csv.QUOTE_MINIMAL if dialect.quoted else csv.QUOTE_NONE,
        skipinitialspace=dialect.spaced,
        strict=strict,
    )


def _find_dialect(text: TextIO, separators: str, expected: Collection[str]) -> Dialect:
    trials = [_try_separator(text, separator, expected) for separator in separators]
    _, separator, start, header = max(trials, key=lambda trial: trial[0])
    if separator == "\t":
        return Dialect(separator, quoted=not _quotes_are_text(text, start, len(header)))
    spaced = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:]) and header[0][:1] != " "
    return Dialect(separator, spaced=spaced or separator == " ")


def _try_separator(
    text: TextIO, separator: str, expected: Collection[str]
) -> tuple[tuple[float, ...], str, int, Row]:
    """How well a separator fits the first rows, with the place and cells of the header that it gives."""
    top: list[Row] = []
    with suppress(csv.Error):
        top.extend(top_rows(_rows(text, Dialect(separator), strict=False)))
    start = find_header(top, expected)
    if start is None:
        return (-1,), separator, 0, []
    header, found = top[start], matches(top[start], expected)
    body = [row for row in top[start + 1 :] if not is_blank(row)]
    even = sum(len(row) == len(header) for row in body) / len(body) if body else float(start == 0)
    titled = not all(map(is_blank, top[:start]))
    # Under a one-word heading, a first text with a comma in it is no header.
    under_heading = titled and len(top[start - 1]) == 1 and len(top[start - 1][0].split()) == 1
    splits = len(header) > 1 and bool(found or not titled or (even > 0.9 and not under_heading))
    fit = (found, splits, separator == SINGLE_COLUMN, even, filled(header))
    return fit, separator, start, header


def _quotes_are_text(text: TextIO, start: int, width: int) -> bool:
    """Whether a TSV file is the plain kind: a row on each line, and marks that no CSV writer would leave.

    Read as quoted, such a file would lose every row between two stray marks.
    """
    strays: Row = []
    row: Row = []
    try:
        for row in islice(_rows(text, Dialect("\t", quoted=False)), start, None):
            if len(row) != width and not is_blank(row):
                return False
            if len(strays) < 2 and '"' in "".join(row):
                strays += [cell for cell in row if '"' in cell and not QUOTED_CELL.fullmatch(cell)]
    except csv.Error:
        return False
    if strays and strays == row[-1:] and QUOTED_CELL.fullmatch(strays[0] + '"'):
        # The only stray mark opens the last cell. With no line end after it, the file was cut off.
        text.seek(0)
        return text.read().endswith(("\n", "\r"))
    return bool(strays)


def _explain(name: str, text: TextIO, dialect: Dialect, error: str) -> Refusal:
    number = 1
    with suppress(csv.Error):
        for _ in _rows(text, dialect):
            number += 1
    where = f"{name}, row {number}"
    if "field limit" in error:
        return TooLarge(
            f"{where}: a cell is longer than {limits.MAX_CELL_CHARACTERS:,} characters. "
            "A quotation mark may have been left open."
        )
    if "end of data" in error:
        return Refusal(f"{where}: a quotation mark opens a cell and never closes. The file may be cut off.")
    return Refusal(
        f"{where}: a cell starts with a quotation mark but does not end with one. "
        'Put the whole cell in quotation marks and double those inside it, as in "He said ""no"" twice".'
    )
