"""XLSX workbooks."""

import datetime
import io
import re
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from decimal import Decimal

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from studies.errors import Refusal
from studies.tables import limits
from studies.tables.archives import is_workbook, open_archive, unpack
from studies.tables.grid import Row, build_table, find_header, matches, top_rows
from studies.tables.table import Framing, Table, listing

# Excel keeps 15 significant digits.
FIRST_ROUNDED = 10**15
CELL_WITH_CONTENT = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{1,7})(\d{1,12})["'][^<>]*+(?<!/)>""")


class Workbook:
    """`fits` has each visible sheet that holds something, with the number of expected columns in its header."""

    def __init__(self, name: str, data: bytes, expected: Collection[str]) -> None:
        self.name, self._expected = name, expected
        archive = open_archive(name, data)
        if not is_workbook(archive):
            raise Refusal(
                f"{name} is a ZIP archive or a document, not an XLSX workbook. "
                "Unpack it, or save the table as XLSX or CSV."
            )
        for member in archive.infolist():
            _check_extent(name, archive, member)
        self._open: CalamineSheet | None = None
        with self._refusing_damage():
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
            titles = [
                sheet.name
                for sheet in self._book.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
            ]
            self.fits = {title: fit for title in titles if (fit := self._fit(title)) is not None}
        if not self.fits:
            raise Refusal(f"{name} is empty.")

    def read(self, title: str, framing: Framing, name: str) -> Table:
        if title not in self.fits:
            raise Refusal(f"{self.name} has no sheet '{title}'. Its sheets are {listing(list(self.fits))}.")
        with self._refusing_damage():
            rows = _rows(name, self._sheet(title))
            table = build_table(name, rows, self._expected, replace(framing, sheet=title), delimited=False)
        table.sheets = list(self.fits)
        return table

    def _sheet(self, title: str) -> CalamineSheet:
        """Only one is held at a time."""
        if self._open is None or self._open.name != title:
            self._open = self._book.get_sheet_by_name(title, load_merged_cells=False)
        return self._open

    def _fit(self, title: str) -> int | None:
        sheet = self._sheet(title)
        top = list(top_rows([str(cell) for cell in row] for row in sheet.iter_rows())) if sheet.height else []
        start = find_header(top, self._expected)
        return None if start is None else matches(top[start], self._expected)

    @contextmanager
    def _refusing_damage(self) -> Iterator[None]:
        try:
            yield
        except (CalamineError, OverflowError) as error:
            raise Refusal(
                f"{self.name} is a damaged workbook ({error}). Save it again as XLSX or CSV."
            ) from None


def read_workbook(name: str, data: bytes, expected: Collection[str], framing: Framing) -> Table:
    """The sheet that was chosen, or else the first with the most expected columns."""
    book = Workbook(name, data, expected)
    title = framing.sheet or max(book.fits, key=book.fits.__getitem__)
    table = book.read(title, framing, name)
    if not framing.sheet and (others := [other for other in book.fits if other != title]):
        table.warnings.append(f"{name}: only the sheet '{title}' was read, not {listing(others)}.")
    return table


def _check_extent(name: str, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> None:
    """Calamine allocates the whole rectangle up to the farthest cell, and dies if memory runs out."""
    rows = columns = 0
    tail = b""
    for piece in unpack(name, archive, member):
        if cells := CELL_WITH_CONTENT.findall(tail + piece):
            letters, numbers = zip(*cells, strict=True)
            rows = max(rows, *map(int, set(numbers)))
            columns = max(columns, *map(_column_number, set(letters)))
            limits.check_shape(name, rows, columns)
        tail = piece[-200:]


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))


def _rows(name: str, sheet: CalamineSheet) -> Iterator[Row]:
    for number, row in enumerate(sheet.iter_rows(), 1):
        yield [_text(cell, name, number) for cell in row]


def _text(cell: object, name: str, number: int) -> str:
    if isinstance(cell, str):
        if "\0" in cell:
            raise Refusal(f"{name}, row {number} contains the NUL character, which cannot be stored.")
        return cell
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, int | float):
        if abs(cell) >= FIRST_ROUNDED:
            raise Refusal(
                f"{name}, row {number}: {cell:.0f} is stored as a number, and Excel has rounded it to 15 "
                "digits. Format the column as Text, then fill it again from the original source."
            )
        return format(Decimal(repr(cell)), "f").removesuffix(".0")
    if isinstance(cell, datetime.date | datetime.time):
        return cell.isoformat()
    return str(cell)
