"""From a file to a table: what the file really is, and its text."""

import io
import math
import re
from collections.abc import Collection
from pathlib import Path, PurePath

import charset_normalizer

from studies.errors import Refusal
from studies.tables import limits
from studies.tables.archives import is_archive
from studies.tables.delimited import read_delimited
from studies.tables.records import read_records
from studies.tables.table import Table, column_key
from studies.tables.workbook import read_workbook

# In order of preference: nearly any bytes are valid Windows-1252.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
OTHER_FORMATS = {
    rb"%PDF-": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\x00|MM\x00\*": "an image",
    rb"\xd0\xcf\x11\xe0": "an old Excel or Word file (.xls, .doc), or a workbook with a password",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": "a compressed archive",
    rb"PAR1\x15": "a Parquet file",
    rb"SQLite format 3\x00": "a SQLite database",
    rb"\$FL[23]@": "an SPSS file",
    rb"\{\\rtf": "an RTF document",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html)": "a web page",
    rb"(\xef\xbb\xbf)?\s*<\?xml": "an XML document",
}
JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{\]])')
ID_COLUMN = re.compile(r".*id|item\d*|annotator|participant|parent|(best|worst)(item)?")
ROUNDED_ID = re.compile(r"\d[.,]\d+E\+[1-9]\d")


def read_table(path: Path, name: str | None = None, *, expect: Collection[str] = ()) -> Table:
    """Read a table, or refuse with the row and the cause.

    `name` is the file's name as the user knows it. `expect` holds column names that the caller looks for:
    they tell the header from a title above it, and settle the separator and the sheet.
    """
    name = name or path.name
    return parse_table(read_file(path, name), name, expect=expect)


def read_file(path: Path, name: str) -> bytes:
    try:
        limits.check_bytes(name, path.stat().st_size)
        with path.open("rb") as file:
            return file.read(limits.MAX_FILE_BYTES + 1)
    except OSError as error:
        raise Refusal(f"{name} cannot be read: {error.strerror}.") from None


def parse_table(data: bytes, name: str, *, expect: Collection[str] = ()) -> Table:
    """`read_table` for a file that is already in memory."""
    limits.check_bytes(name, len(data))
    expected = {column_key(column) for column in expect}
    if is_archive(data):
        table = read_workbook(name, data, expected)
    else:
        text = open_text(data, name)
        is_json = PurePath(name).suffix.lower() in (".json", ".jsonl", ".ndjson")
        is_json = is_json or bool(JSON_START.match(text.read(1000)))
        text.seek(0)
        table = read_records(name, text) if is_json else read_delimited(name, text, expected)
        if text.encoding == "cp1252":
            table.warnings.append(
                f"{name} is not UTF-8 and was read as Windows-1252. "
                "If letters look wrong, save it as UTF-8 and try again."
            )
    _check_ids(table)
    return table


def open_text(data: bytes, name: str) -> io.TextIOWrapper:
    """A file's text, with its line ends untouched."""
    for signature, kind in OTHER_FORMATS.items():
        if re.match(signature, data[:1000]):
            raise Refusal(f"{name} is {kind}, not a table. Save the table as CSV or XLSX.")
    # Posts full of emoji look like noise to the library, so no reading is ruled out for its looks.
    readings = charset_normalizer.from_bytes(
        data, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    reading = min(readings, key=lambda match: ENCODINGS.index(match.encoding), default=None)
    if reading is None:
        raise Refusal(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV in UTF-8.")
    content = str(reading)
    if (place := content.find("\0")) >= 0:
        line = content.count("\n", 0, place) + 1
        raise Refusal(
            f"{name}, line {line} contains a NUL byte: the file is damaged, is not text, or is UTF-16 "
            "without a byte-order mark. Save it as CSV in UTF-8."
        )
    encoding = "utf_8_sig" if reading.encoding == "utf_8" else reading.encoding
    return io.TextIOWrapper(io.BytesIO(data), encoding, newline="")


def _check_ids(table: Table) -> None:
    for name in table.columns:
        if ID_COLUMN.fullmatch(column_key(name)) and "E+" in "".join(table.column(name)):
            for index, cell in enumerate(table.column(name)):
                if ROUNDED_ID.fullmatch(cell):
                    raise Refusal(
                        f"{table.where(index)}: '{name}' is {cell}, a long id that a spreadsheet has "
                        "rounded. Go back to the original file, and open that column as Text."
                    )
