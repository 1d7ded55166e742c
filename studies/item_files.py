"""A table of items, and what makes it acceptable."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, Self

from studies.errors import Refusal
from studies.tables import Table, read_table

MAX_TEXT_LENGTH = 100_000
MAX_ID_LENGTH = 500

ID_COLUMNS = ("id", "item", "item_id")
TEXT_COLUMNS = ("text", "text1", "tweet", "assertion")
OPTIONAL_COLUMNS = {
    "text2": ("text2",),
    "target": ("target",),
    "topic": ("topic",),
    "parent": ("parent", "parent_id"),
}


class ItemFile:
    def __init__(self, table: Table, first_number: int) -> None:
        """Rows of a file with no ids are numbered from `first_number`."""
        self.table = table
        self.warnings = table.warnings
        text_column, id_column = table.require(*TEXT_COLUMNS), table.find(*ID_COLUMNS)
        optional = {
            field: column for field, names in OPTIONAL_COLUMNS.items() if (column := table.find(*names))
        }
        known = {text_column, id_column, *optional.values()}
        self.further_columns = [column for column in table.columns if column not in known]

        numbers = range(first_number, first_number + len(table))
        self.ids = [key.strip() for key in table.column(id_column)] if id_column else list(map(str, numbers))
        self.fields = {"key": self.ids, "text": table.column(text_column)}
        for field, column in optional.items():
            cells = table.column(column)
            self.fields[field] = cells if field == "text2" else [cell.strip() for cell in cells]
        self._check_rows()
        self._check_threads()

    @classmethod
    def read(cls, path: Path, name: str, first_number: int) -> Self:
        return cls(read_table(path, name, expect=[*TEXT_COLUMNS, *ID_COLUMNS]), first_number)

    def items(self) -> Iterator[dict[str, Any]]:
        """Each row as the fields of an `Item`."""
        further = {column: self.table.column(column) for column in self.further_columns}
        for row in range(len(self.ids)):
            fields = {field: cells[row] for field, cells in self.fields.items()}
            yield {**fields, "columns": {column: cells[row] for column, cells in further.items()}}

    def outside_parents(self) -> list[str]:
        parents = set(self.fields.get("parent", ())) - {""}
        return list(parents.difference(self.ids))

    def check_against(self, taken_ids: Collection[str], known_parents: Collection[str]) -> None:
        """Refuse ids that the study has already, and warn of replies to items that it lacks."""
        for row, key in enumerate(self.ids if taken_ids else ()):
            if key in taken_ids:
                raise self._refusal(row, f"duplicate id “{key}”, which an earlier upload has used")
        if missing := sorted(set(self.outside_parents()).difference(known_parents)):
            self.warnings.append(
                f"{len(missing):,} parent ids, such as “{missing[0]}”, name no item. Their replies are shown alone."
            )

    def _check_rows(self) -> None:
        if not self.ids:
            raise Refusal(f"{self.table.name} has no items under its header.")
        first_row: dict[str, int] = {}
        seconds = self.fields.get("text2")
        for row, (key, text) in enumerate(zip(self.ids, self.fields["text"], strict=True)):
            if not key or len(key) > MAX_ID_LENGTH:
                raise self._refusal(row, f"the id must have 1 to {MAX_ID_LENGTH} characters")
            if first_row.setdefault(key, row) != row:
                raise self._refusal(
                    row, f"duplicate id “{key}”, first used in {self.table.where(first_row[key])}"
                )
            if not text.strip():
                raise self._refusal(row, "the text is empty")
            if max(len(text), len(seconds[row]) if seconds else 0) > MAX_TEXT_LENGTH:
                raise self._refusal(row, f"the text is longer than {MAX_TEXT_LENGTH:,} characters")

    def _check_threads(self) -> None:
        parents = dict(zip(self.ids, self.fields.get("parent", ()), strict=False))
        reached_from: dict[str, int] = {}
        for row, key in enumerate(parents):
            while key in parents and key not in reached_from:
                reached_from[key] = row
                key = parents[key]
            if reached_from.get(key) == row:
                raise self._refusal(row, f"the chain of parents runs in a circle through “{key}”")

    def _refusal(self, row: int, cause: str) -> Refusal:
        return Refusal(f"{self.table.where(row)}: {cause}. Nothing was imported.")
