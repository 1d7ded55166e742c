"""Whether the row that was taken for the header is one, and the whole of it."""

import re

from studies.judgments.cells import values
from studies.judgments.columns import SYNONYMS, USUAL_NAMES
from studies.judgments.guesses.profiles import ColumnProfile, Profiles
from studies.judgments.layout import Layout
from studies.judgments.questions import Reading, Unclear, reading
from studies.tables import column_key, listing
from studies.tables.grid import NamedTwice

NAMES_NO_LABEL = frozenset(USUAL_NAMES) - {*SYNONYMS["label"].split(), "best", "worst", "most", "least"} | {
    "label"
}


def check_header(profiles: Profiles, chosen: Layout) -> None:
    table = profiles.table
    number = table.framing.header
    if len(table.columns) == 1 and number is not None and not chosen.separator and not table.framing.sheet:
        widths = {len(cell.split()) for cell in table.column(table.columns[0])[:100]}
        if len(widths) == 1 and min(widths) > 1:
            answer = reading("Spaces part the cells", separator=" ")
            raise Unclear(f"{table.name} has only one column.", [answer])
    if not number or chosen.header is not None or any(chosen.columns.values()):
        return
    keys = set(map(column_key, table.columns))
    if keys & NAMES_NO_LABEL or len(keys.intersection(USUAL_NAMES)) > 1:
        return
    alike = [one.name for one in profiles.of(table.columns[:50]) if _fits_below(one)]
    if alike and 2 * len(alike) >= min(len(table.columns), 50) and not _counts_up(table.columns):
        raise Unclear(
            f"{table.name}, row {number} may be no header: {listing(alike, 5)} look like the cells below them.",
            [_without_header(number), reading(f"Row {number} is the header", header=number)],
        )


def about_equal_names(error: NamedTwice) -> Unclear:
    """Under a row of coders' names, the questions' names come again. In a row of judgments, the labels do."""
    row = error.row
    answers = [
        reading(f"Rows {first} and {first + 1} are the header", header=first, header_rows=2)
        for first in (row - 1, row)
        if first
    ]
    answers[-1:-1] = [_without_header(row), reading("Columns of one name are different columns", header=row)]
    return Unclear(str(error), answers)


def _without_header(number: int) -> Reading:
    above = {"skip_rows": list(range(1, number))} if number > 1 else {}
    return reading("The file has no header", header=0, **above)


def _fits_below(column: ColumnProfile) -> bool:
    key = values.label_key(column.name)
    if key in column.counts or (column.is_numeric and values.number_in(key) is not None):
        return True
    return bool(re.search(r"\d", key)) and _outline(key) in set(map(_outline, list(column.counts)[:20]))


def _outline(key: str) -> str:
    return re.sub(r"\d+", "#", key)


def _counts_up(names: list[str]) -> bool:
    """Annotators and items are often just numbered."""
    numbers = [int(name) for name in names if re.fullmatch(r"\d{1,9}", name)]
    return len(numbers) > 3 and numbers in [list(range(start, start + len(numbers))) for start in (0, 1)]
