"""From rows of cells, as a CSV file or a sheet has them, to a table: the header, and what to leave out."""

from array import array
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, pairwise, zip_longest

from studies.errors import Refusal
from studies.tables import limits
from studies.tables.spilling import GrowingColumn, NewColumn
from studies.tables.table import Framing, Table, column_key, shorten

Row = list[str]

# Fewer new lists than start the garbage collector.
BATCH_ROWS = 500
SHARED_VALUES = 250_000
SHARED_WHILE_SPILLING = 5000
MOST_EMPTY_ROWS_ON_TOP = 100_000


class RowRefusal(Refusal):
    def __init__(self, message: str, row: int) -> None:
        super().__init__(message)
        self.row = row


class NamedTwice(RowRefusal):
    """The row that was taken for the header may be none, or only a part of it."""


class ShortRow(RowRefusal):
    """The row may be a remark under the table."""


def filled(row: Row) -> int:
    return sum(1 for cell in row if cell.strip())


def is_blank(row: Row) -> bool:
    return not "".join(row).strip()


def matches(row: Row, expected: Collection[str]) -> int:
    """How many of the expected column keys a row names."""
    return len({column_key(cell) for cell in row[: limits.MAX_COLUMNS] if len(cell) < 100} & set(expected))


def top_rows(rows: Iterator[Row]) -> Iterator[Row]:
    """As many rows as it takes to get past a title and see what follows it."""
    left = 2 * limits.MAX_TITLE_ROWS
    for row in islice(rows, MOST_EMPTY_ROWS_ON_TOP):
        yield row
        left -= not is_blank(row)
        if not left:
            return


def find_header(top: Sequence[Row], expected: Collection[str]) -> int | None:
    """The index of the header among the first rows, or None if all are blank."""
    used = [index for index, row in enumerate(top) if not is_blank(row)]
    if not used:
        return None
    lone = None
    widest = 0
    for index in used[: limits.MAX_TITLE_ROWS + 1]:
        found, width = matches(top[index], expected), filled(top[index])
        if found > 1 or (found and width > max(widest, 1) and lone is None):
            return index
        if found and width == 1 and lone is None and (widest <= 1 or is_blank(top[index - 1])):
            lone = index
        widest = max(widest, width)
    return _under_title(top, used) if lone is None else lone


def _under_title(top: Sequence[Row], used: list[int]) -> int:
    """With no names to go by, a title is narrower than the table, and is a lone cell or set off by a gap."""
    margin = min(next(place for place, cell in enumerate(top[index]) if cell.strip()) for index in used)
    widest = max(filled(top[index]) for index in used)
    for position, index in enumerate(used[: limits.MAX_TITLE_ROWS + 1]):
        above = [top[earlier] for earlier in used[:position]]
        width = filled(top[index])
        if not above and width == widest:
            break
        if above and width > max(map(filled, above)) and width >= widest - 1:
            lone_cells = all(filled(row) == 1 and "".join(row[: margin + 1]).strip() for row in above)
            if lone_cells or is_blank(top[index - 1]):
                return index
    return used[0]


def build_table(
    name: str, rows: Iterator[Row], expected: Collection[str], framing: Framing, *, delimited: bool
) -> Table:
    """In `delimited` text, a cell past the last heading means that a separator has split a text."""
    return next(build_pieces(name, rows, expected, framing, delimited=delimited))


def build_pieces(
    name: str,
    rows: Iterator[Row],
    expected: Collection[str],
    framing: Framing,
    *,
    delimited: bool,
    size: int | None = None,
    new_column: NewColumn = list,
) -> Iterator[Table]:
    """Tables of `size` rows that continue each other, or one of all rows."""
    if skipped := set(framing.skip_rows):
        rows = ([] if number in skipped else row for number, row in enumerate(rows, 1))
    top = list(islice(rows, framing.header + framing.header_rows)) if framing.header else []
    top += top_rows(rows)
    found = find_header(top, expected)
    if found is None:
        raise Refusal(f"{name} is empty.")
    number = found + 1 if framing.header is None else framing.header
    end = number and number - 1 + framing.header_rows
    if number:
        header = _joined(top[number - 1 : end])
        if is_blank(header):
            raise Refusal(f"{name}, row {number} is empty, so it cannot be the header.")
        while delimited and not header[-1]:
            header.pop()
    else:
        header = [""] * max(map(len, top))
    limits.check_shape(name, 0, len(header))
    header = _distinct(name, header, number, chosen=framing.header is not None)
    rest, first = chain(top[end:], rows), end + 1
    table = _named(name, header, *_collect(name, islice(rest, size), len(header), first, new_column))
    table.framing = replace(framing, header=number)
    if framing.header is None and not all(map(is_blank, top[:found])):
        table.warnings.append(f"{name}: row {number} is the header; what stands above it was left out.")
    yield table
    while size and (more := list(islice(rest, size))):
        first += size
        yield _named(name, header, *_collect(name, iter(more), len(header), first, new_column))


def _named(name: str, header: Row, columns: list[GrowingColumn], numbers: Sequence[int]) -> Table:
    cells = {}
    for place, (heading, column) in enumerate(zip(header, columns, strict=True), 1):
        if not heading and any(map(str.strip, column)):
            heading = f"column {place}"
            while heading in header:
                heading += "'"
        if heading:
            cells[heading] = column
    if not cells:
        raise Refusal(f"{name} is empty.")
    return Table(name, cells, numbers)


def _joined(rows: Sequence[Row]) -> Row:
    """One name for each column. A name in an upper row also holds for the empty cells to its right."""
    parts = [[cell.strip().lstrip("\ufeff") for cell in row] for row in rows]
    columns = [list(names) for names in zip_longest(*parts, fillvalue="")]
    for left, names in pairwise(columns):
        if names[-1]:
            names[:-1] = [name or before for name, before in zip(names[:-1], left, strict=False)]
    return [" ".join(filter(None, names)) for names in columns]


def _distinct(name: str, header: Row, number: int, *, chosen: bool) -> Row:
    """Where the user has chosen the header, a name that comes again is numbered."""
    counts = Counter[str]()
    names = []
    for heading in header:
        own = heading
        while own and counts[own.casefold()]:
            if not chosen:
                raise NamedTwice(
                    f"{name}, row {number}: two columns are named '{shorten(heading)}'. "
                    "The table must start with a row that gives each column a name of its own.",
                    number,
                )
            counts[heading.casefold()] += 1
            own = f"{heading} ({counts[heading.casefold()]})"
        counts[own.casefold()] += 1
        names.append(own)
    return names


def _collect(
    name: str, rows: Iterator[Row], width: int, number: int, new_column: NewColumn
) -> tuple[list[GrowingColumn], Sequence[int]]:
    columns = [new_column() for _ in range(width)]
    numbers = array("L")
    # Ids and labels repeat, and one string for all their cells saves most of the memory.
    shared: dict[str, str] = {}
    most_shared = SHARED_VALUES if new_column is list else SHARED_WHILE_SPILLING
    short_rows: dict[int, int] = {}
    while batch := list(islice(rows, BATCH_ROWS)):
        kept: Sequence[int] = range(number, number + len(batch))
        number += len(batch)
        if set(map(len, batch)) != {width} or not all(map(str.strip, map("".join, batch))):
            batch, kept = _even_out(name, batch, kept, width, short_rows)
        numbers.extend(kept)
        limits.check_shape(name, number - 2, width)
        if len(shared) > most_shared:
            shared.clear()
        for column, cells in zip(columns, zip(*batch, strict=True), strict=False):
            column.extend(map(shared.setdefault, cells, cells))
    # Some programs, MTurk among them, write no cells for last columns that are empty throughout.
    for length, row_number in short_rows.items():
        if any(map(any, columns[length:])):
            raise ShortRow(
                f"{name}, row {row_number} has only {length} of the header's {width} cells. "
                "The file may be cut off, or a text with a line break lacks quotation marks around it.",
                row_number,
            )
    return columns, numbers


def _even_out(
    name: str, batch: list[Row], numbers: Sequence[int], width: int, short_rows: dict[int, int]
) -> tuple[list[Row], list[int]]:
    rows, kept = [], []
    for row, number in zip(batch, numbers, strict=True):
        if is_blank(row):
            continue
        if not is_blank(row[width:]):
            raise Refusal(
                f"{name}, row {number} has {len(row)} cells, but the header names {width} columns. "
                "Put quotation marks around a text that contains the separator, or name the further column."
            )
        if len(row) < width:
            short_rows.setdefault(len(row), number)
        rows.append(row[:width] + [""] * (width - len(row)))
        kept.append(number)
    return rows, kept
