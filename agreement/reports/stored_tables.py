"""A report's tables as parts of it: their rows in short runs, and each column apart, for searching and sorting."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from pydantic_core import from_json, to_json

from agreement.display.blocks import Column, TableBlock
from agreement.display.csv_and_latex import cell_keys
from agreement.display.outline import named
from agreement.models import Report, ReportPart
from studies.db.batches import batches

HEADS = "tables"
RUN = 200


def table_parts(tables: Iterable[tuple[str, TableBlock]]) -> Iterator[ReportPart]:
    heads = {}
    for key, table in tables:
        heads[key] = {name: getattr(table, name) for name in ("title", "columns", "note", "count", "whole")}
        wanted, columns = cell_keys(table), [list[Any]() for _ in table.columns]
        for number, run in enumerate(batches(table.rows, RUN)):
            unwanted = set[str]().union(*run) - wanted
            yield ReportPart.of(f"{key}/rows", number, to_json(run, exclude={"__all__": unwanted}))
            for column, values in zip(table.columns, columns, strict=True):
                values += [row.get(column.key) for row in run]
        for number, values in enumerate(columns):
            yield ReportPart.of(f"{key}/columns", number, to_json(values))
    yield ReportPart.of(HEADS, 0, to_json(heads))


class StoredTables:
    """The tables of a report that is laid out."""

    def __init__(self, report: Report) -> None:
        self.report = report
        self.heads = {
            key: TableBlock(key, rows=(), **head | {"columns": [Column(*one) for one in head["columns"]]})
            for key, head in from_json(next(report.read(HEADS))).items()
        }

    def head(self, key: str) -> TableBlock:
        """The table without its rows."""
        return named("table", self.heads, key)

    def whole(self, key: str) -> TableBlock:
        """Its rows can be read once."""
        table = self.head(key)
        return replace(table, rows=chain.from_iterable(map(from_json, self.report.read(f"{key}/rows"))))

    def rows(self, key: str, places: Sequence[int]) -> list[dict[str, Any]]:
        if not (numbers := sorted({place // RUN for place in places})):
            return []
        runs = dict(zip(numbers, map(from_json, self.report.read(f"{key}/rows", numbers)), strict=True))
        return [runs[place // RUN][place % RUN] for place in places]

    def column(self, key: str, column: Column) -> list[Any]:
        number = self.head(key).columns.index(column)
        return from_json(next(self.report.read(f"{key}/columns", [number])))
