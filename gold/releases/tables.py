"""A release's tables: CSV files whose columns have types, which the manifest records."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gold.releases.folders import replacing
from studies.tables.writing import Row, csv_lines

Columns = Mapping[str, str]
"""Each column's type, in the order of the file."""
Cells = dict[str, str]

PARSERS: dict[str, Callable[[str], Any]] = {
    "text": str,
    "integer": int,
    "number": float,
    "boolean": "true".__eq__,
    "texts": json.loads,
    "spans": json.loads,
    "answered_spans": json.loads,
    "targets": json.loads,
}
LONGEST_CELL = 2**31 - 1


@dataclass(frozen=True)
class StoredTable:
    path: Path
    columns: Columns
    size: int

    @property
    def name(self) -> str:
        return self.path.stem

    def _lines(self) -> Iterator[list[str]]:
        csv.field_size_limit(LONGEST_CELL)
        with self.path.open(encoding="utf-8", newline="") as file:
            reader = csv.reader(file)
            next(reader, None)
            yield from reader

    def cells(self) -> Iterator[Cells]:
        """One row at a time, as the file has it."""
        for row in self._lines():
            yield dict(zip(self.columns, row, strict=True))

    def by_item(self, names: Iterable[str]) -> Iterator[tuple[str, tuple[str, ...]]]:
        """Each row's item and its cells in these columns, as the file has them."""
        item, *places = map(list(self.columns).index, ("item", *names))
        return ((row[item], tuple(map(row.__getitem__, places))) for row in self._lines())

    def rows(self) -> Iterator[dict[str, Any]]:
        """One at a time, with their types. An empty cell is None."""
        parsers = [(name, PARSERS[type]) for name, type in self.columns.items()]
        for row in self._lines():
            yield {
                name: parse(cell) if cell else None for (name, parse), cell in zip(parsers, row, strict=True)
            }

    def edit(self, change: Callable[[Cells], Cells | None]) -> bool:
        """Put what `change` returns in each row's place; None drops it. Returns whether that made a difference."""
        if all(change(row) == row for row in self.cells()):
            return False
        self.rewrite(filter(None, map(change, self.cells())))
        return True

    def rewrite(self, rows: Iterable[Row]) -> None:
        with replacing(self.path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
            file.writelines(csv_lines(list(self.columns), rows))

    def describe(self) -> dict[str, Any]:
        columns = [{"name": name, "type": type} for name, type in self.columns.items()]
        return {"name": self.name, "rows": self.size, "columns": columns}


def write_table(folder: Path, name: str, columns: Columns, rows: Iterable[Row]) -> StoredTable:
    path, lines = folder / f"{name}.csv", 0
    with path.open("w", encoding="utf-8", newline="") as file:
        for line in csv_lines(list(columns), rows):
            file.write(line)
            lines += 1
    return StoredTable(path, columns, lines - 1)


def described_table(folder: Path, description: Mapping[str, Any]) -> StoredTable:
    columns = {column["name"]: column["type"] for column in description["columns"]}
    return StoredTable(folder / f"{description['name']}.csv", columns, description["rows"])
