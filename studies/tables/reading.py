"""From a file to a table."""

import io
import re
from collections.abc import Collection
from dataclasses import replace
from itertools import repeat
from operator import contains
from pathlib import Path, PurePath
from typing import TextIO

from studies.errors import Refusal
from studies.tables import limits
from studies.tables.archives import is_archive
from studies.tables.delimited import read_delimited
from studies.tables.parquet import is_parquet, read_parquet
from studies.tables.records import read_records
from studies.tables.spilling import NewColumn, SpillFile
from studies.tables.table import FOUND, Framing, Table, column_key, listing
from studies.tables.text import accented_words, in_words, is_clean_text, open_text
from studies.tables.workbook import read_workbook

JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{\]])')
ID_COLUMN = re.compile(r"item\d*|annotator|participant|parent|(best|worst)(item)?|(tweet|post|user|doc)?id")
ENDS_IN_ID = re.compile(r"[\W_](?i:id)$|[a-z]I[dD]$")
ROUNDED_ID = re.compile(r"\d[.,]\d+E\+[1-9]\d")
IN_MEMORY_BYTES = 20_000_000
"""A larger text in UTF-8 is read from its file. Decoded whole, one emoji would make it four times its size."""


def read_table(
    path: Path,
    name: str | None = None,
    *,
    expect: Collection[str] = (),
    framing: Framing = FOUND,
    spill: bool = False,
) -> Table:
    """Read a table, or refuse with the row and the cause.

    `name` is the file's name as the user knows it. `expect` holds column names that the caller looks for:
    they tell the header from a title above it, and settle the separator and the sheet. With `spill`, the long
    cells of a large text file are kept on disk, in the file's folder.
    """
    name = name or path.name
    large = path.is_file() and path.stat().st_size > IN_MEMORY_BYTES
    # The system's folder for temporary files may itself be memory.
    new_column: NewColumn = SpillFile(path.parent).column if large and spill else list
    if large and framing.encoding in (None, "UTF-8"):
        limits.check_bytes(name, path.stat().st_size)
        with path.open("rb") as file:
            # Workbooks and Parquet files have NUL bytes.
            if is_clean_text(file, "utf-8"):
                with io.TextIOWrapper(file, "utf-8-sig", newline="") as text:
                    table = _read_text(name, text, set(map(column_key, expect)), framing, new_column)
                check_ids(table)
                return table
    return parse_table(read_file(path, name), name, expect=expect, framing=framing, new_column=new_column)


def read_file(path: Path, name: str) -> bytes:
    try:
        limits.check_bytes(name, path.stat().st_size)
        with path.open("rb") as file:
            return file.read(limits.MAX_FILE_BYTES + 1)
    except OSError as error:
        raise Refusal(f"{name} cannot be read: {error.strerror}.") from None


def parse_table(
    data: bytes,
    name: str,
    *,
    expect: Collection[str] = (),
    framing: Framing = FOUND,
    new_column: NewColumn = list,
) -> Table:
    """`read_table` for a file that is already in memory."""
    limits.check_bytes(name, len(data))
    expected = {column_key(column) for column in expect}
    if is_parquet(data):
        table = read_parquet(name, data).without(framing.skip_rows)
    elif is_archive(data):
        table = read_workbook(name, data, expected, framing)
    else:
        table = _read_text(name, open_text(data, name, framing.encoding), expected, framing, new_column)
    check_ids(table)
    return table


def _read_text(
    name: str, text: io.TextIOWrapper, expected: Collection[str], framing: Framing, new_column: NewColumn
) -> Table:
    table = (read_records if is_json(name, text) else read_delimited)(
        name, text, expected, framing, new_column
    )
    table.framing = replace(table.framing, encoding=in_words(text.encoding))
    table.accented = accented_words(text)
    if not text.encoding.startswith("utf") and not framing.encoding:
        table.warnings.append(
            f"{name} was read as {table.framing.encoding}, which gives {listing(table.accented)}. "
            "If that looks wrong, choose another encoding."
        )
    return table


def is_json(name: str, text: TextIO) -> bool:
    start = text.read(1000)
    text.seek(0)
    return PurePath(name).suffix.lower() in (".json", ".jsonl", ".ndjson") or bool(JSON_START.match(start))


def check_ids(table: Table) -> None:
    for name in table.columns:
        holds_ids = ID_COLUMN.fullmatch(column_key(name)) or ENDS_IN_ID.search(name)
        if holds_ids and any(map(contains, table.cells(name), repeat("E+"))):
            for index, cell in enumerate(table.cells(name)):
                if ROUNDED_ID.fullmatch(cell):
                    raise Refusal(
                        f"{table.where(index)}: '{name}' is {cell}, a long id that a spreadsheet has "
                        "rounded. Go back to the original file, and open that column as Text."
                    )
