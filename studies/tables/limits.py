"""How much one file may hold."""

from studies.errors import TooLarge

MEGABYTE = 1_000_000
MAX_FILE_BYTES = 500 * MEGABYTE
MAX_UNPACKED_BYTES = 1000 * MEGABYTE
MAX_ARCHIVE_MEMBERS = 20_000
MAX_ROWS = 10_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 100_000_000
MAX_CELL_CHARACTERS = 10_000_000
MAX_JSON_DEPTH = 50
MAX_TITLE_ROWS = 20


def check_bytes(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise TooLarge(f"{name} is larger than {MAX_FILE_BYTES // MEGABYTE} MB. Split it into several files.")


def check_unpacked(name: str, size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise TooLarge(f"{name} unpacks to more than {MAX_UNPACKED_BYTES // MEGABYTE:,} MB.")


def check_shape(name: str, rows: int, columns: int) -> None:
    for count, limit, noun in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells, counting the empty ones"),
    ):
        if count > limit:
            raise TooLarge(f"{name} has more than {limit:,} {noun}. Remove some, or split the file.")
