"""XLSX workbooks."""

import datetime
import io
import re
import zipfile
from collections.abc import Collection, Iterator
from decimal import Decimal

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from studies.errors import Refusal
from studies.tables import limits
from studies.tables.archives import is_workbook, open_archive, unpack
from studies.tables.grid import Row, build_table, find_header, matches, top_rows
from studies.tables.table import Table, listing

# Excel keeps 15 significant digits.
FIRST_ROUNDED = 10**15
CELL_WITH_CONTENT = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{1,7})(\d{1,12})["'][^<>]*+(?<!/)>""")


def read_workbook(name: str, data: bytes, expected: Collection[str]) -> Table:
    archive = open_archive(name, data)
    if not is_workbook(archive):
        raise Refusal(
            f"{name} is a ZIP archive or a document, not an XLSX workbook. "
            "Unpack it, or save the table as XLSX or CSV."
        )
    for member in archive.infolist():
        _check_extent(name, archive, member)
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            titles = [
                sheet.name
                for sheet in book.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
            ]
            sheet, others = _choose_sheet(name, book, titles, expected)
            table = build_table(name, _rows(name, sheet), expected, delimited=False)
    except (CalamineError, OverflowError) as error:
        raise Refusal(f"{name} is a damaged workbook ({error}). Save it again as XLSX or CSV.") from None
    if others:
        table.warnings.append(f"{name}: only the sheet '{sheet.name}' was read, not {listing(others)}.")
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


def _choose_sheet(
    name: str, book: CalamineWorkbook, titles: list[str], expected: Collection[str]
) -> tuple[CalamineSheet, list[str]]:
    """The first sheet with the most expected columns, and the names of the others that hold something."""
    best, most, used = None, -1, []
    for title in titles:
        sheet = book.get_sheet_by_name(title)
        top = list(top_rows([str(cell) for cell in row] for row in sheet.iter_rows())) if sheet.height else []
        start = find_header(top, expected)
        if start is not None:
            used.append(title)
            if (found := matches(top[start], expected)) > most:
                best, most = sheet, found
    if best is None:
        raise Refusal(f"{name} is empty.")
    return best, [title for title in used if title != best.name]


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
