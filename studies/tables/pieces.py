"""A large table in pieces that continue each other, so that memory does not grow with the file."""

import io
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path
from typing import IO, Any

from studies.errors import Refusal
from studies.tables import limits
from studies.tables.archives import is_archive
from studies.tables.delimited import delimited_pieces
from studies.tables.parquet import is_parquet, parquet_records
from studies.tables.reading import check_ids, is_json, read_table
from studies.tables.records import are_records, first_lines, numbered_records, tabulate
from studies.tables.table import FOUND, Table, column_key
from studies.tables.text import CHUNK, codec_for, find_encoding, in_words, is_clean_text

WHOLE_BYTES = 2_000_000
"""A file of up to this size is one piece."""
ROWS = 20_000


def read_pieces(path: Path, name: str, expect: Collection[str] = ()) -> Iterator[Table]:
    """As `read_table`. A workbook, and JSON that is not in lines, can only be read whole."""
    pieces = _pieces(path, name, expect) if path.exists() and path.stat().st_size > WHOLE_BYTES else iter(())
    table = next(pieces, None)
    if table is None:
        yield read_table(path, name, expect=expect)
    while table is not None:
        check_ids(table)
        yield table
        table = next(pieces, None)


def _pieces(path: Path, name: str, expect: Collection[str]) -> Iterator[Table]:
    limits.check_bytes(name, path.stat().st_size)
    with path.open("rb") as file:
        start = file.read(CHUNK)
        file.seek(0)
        if is_parquet(start):
            yield from _tabulated(name, parquet_records(name, file), "row")
        elif not is_archive(start):
            with _as_text(name, file) as text:
                if not is_json(name, text):
                    yield from delimited_pieces(name, text, set(map(column_key, expect)), FOUND, ROWS)
                elif are_records(*first_lines(text)):
                    yield from _tabulated(name, numbered_records(name, text), "line")


def _tabulated(name: str, records: Iterator[tuple[int, Any]], unit: str) -> Iterator[Table]:
    while some := list(islice(records, ROWS)):
        yield tabulate(name, some, unit)


def _as_text(name: str, file: IO[bytes]) -> io.TextIOWrapper:
    """The encoding is that of the first stretch that is more than ASCII. It must fit all of the file."""
    sample = b"text"
    # A line's end is a character's end, except in the encodings that are full of NUL bytes.
    while chunk := file.read(CHUNK) + file.readline(CHUNK):
        if b"\0" in chunk or not chunk.isascii():
            sample = chunk[: len(chunk) // 4 * 4] if b"\0" in chunk else chunk
            break
    encoding = codec_for(find_encoding(sample, name))
    if not is_clean_text(file, encoding):
        raise Refusal(f"{name} is damaged, or is not all in {in_words(encoding)}. Save it as CSV in UTF-8.")
    return io.TextIOWrapper(file, encoding, newline="")
