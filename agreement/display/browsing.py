"""Searching and sorting a report's table."""

from agreement.analysis import Json
from agreement.display.blocks import Table, Wording
from studies.documents.section import suggestion
from studies.errors import Refusal

LONGEST_SEARCH = 200


def find_rows(table: Table, wording: Wording, search: str = "", sort: str = "") -> list[Json]:
    """The rows with all these words, by the column `sort`, or downwards by `-column`. Blanks come last."""
    rows, words = list(table.rows), search[:LONGEST_SEARCH].casefold().split()
    if words:
        rows = [row for row in rows if all(map(_words_of(table, row, wording).__contains__, words))]
    if not sort:
        return rows
    key, keys = sort.removeprefix("-"), [column.key for column in table.columns]
    if key not in keys:
        raise Refusal(f"The table has no column “{key}” to sort by. {suggestion(key, keys)}")
    known = sorted(
        (row for row in rows if row.get(key) is not None), key=lambda row: row[key], reverse=key != sort
    )
    return known + [row for row in rows if row.get(key) is None]


def _words_of(table: Table, row: Json, wording: Wording) -> str:
    said = [str(row.get(column.key) or "") for column in table.columns if not column.numeric]
    texts = [wording.texts.get(row[column.key], "") for column in table.columns if column.style == "item"]
    return " ".join(said + texts).casefold()
