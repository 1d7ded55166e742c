"""A table in the file: a line with its columns' names, then a line of JSON for each row."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Annotated, Any, Literal

from django.db import connections, models
from django.db.backends.base.operations import BaseDatabaseOperations
from pydantic import AwareDatetime, ConfigDict, Field, TypeAdapter, ValidationError
from pydantic_core import to_json

from standpoint.transfer.format.tables import Column, ExportedTable
from studies.documents.reading import require_storable
from studies.errors import Refusal

Row = dict[str, Any]

STRICT = ConfigDict(strict=True, allow_inf_nan=False, val_json_bytes="base64")
_dump = json.JSONEncoder(allow_nan=False).encode


class BadRow(Refusal):
    """Its message lacks the place, which the reader of the table adds."""


def line_of(cells: Iterable[Any]) -> bytes:
    return to_json(list(cells), bytes_mode="base64") + b"\n"


def read_rows(table: ExportedTable, lines: Iterator[bytes]) -> Iterator[tuple[Row, int]]:
    """Each row with the size of its line. A column that is newer than the file takes its default."""
    names = _header(table, next(lines, b""))
    lacking = {name: _default(name, one) for name, one in table.columns.items() if name not in names}
    types = tuple(table.shapes.get(name) or _type(table.columns[name]) for name in names)
    parse = TypeAdapter(tuple[types], config=STRICT).validate_json  # type: ignore[valid-type]
    for line in lines:
        try:
            cells = parse(line)
        except ValidationError as error:
            first = error.errors()[0]
            column = f"“{names[int(first['loc'][0])]}”: " if first["loc"] else ""
            raise BadRow(f"{column}{first['msg']}.") from None
        if b"\\u0000" in line:
            require_storable(json.loads(line))
        yield dict(zip(names, cells, strict=True)) | lacking, len(line)


def for_database(table: ExportedTable, names: Sequence[str]) -> Callable[[Row], list[Any]]:
    """Gives a row's cells as `insert_rows` takes them."""
    moment = connections["default"].ops.adapt_datetimefield_value
    changes: list[tuple[int, Callable[[Any], Any]]] = []
    for place, name in enumerate(names):
        column = table.model._meta.get_field(name)
        if isinstance(column, models.JSONField | models.DateTimeField):
            changes.append((place, _dump if isinstance(column, models.JSONField) else moment))

    def stored(row: Row) -> list[Any]:
        cells = [row[name] for name in names]
        for place, change in changes:
            if cells[place] is not None:
                cells[place] = change(cells[place])
        return cells

    return stored


def _header(table: ExportedTable, line: bytes) -> list[str]:
    try:
        names = TypeAdapter(list[str]).validate_json(line)
    except ValidationError:
        raise BadRow("It should list the names of the columns.") from None
    if unknown := [name for name in names if name not in table.columns]:
        raise BadRow(
            f"The column “{unknown[0][:100]}” is unknown here. If a newer Standpoint wrote it, upgrade this one."
        )
    return names


def _default(name: str, column: Column) -> Any:
    if column.primary_key or not (column.has_default() or column.null or column.blank):
        raise BadRow(f"The column “{name}” is missing.")
    return column.get_default()


def _type(column: Column) -> Any:
    plain: Any
    if column.choices:
        plain = Literal[(*(value for value, _ in column.flatchoices), *[""] * column.blank)]
    elif column.is_relation:
        plain = int
    elif isinstance(column, models.IntegerField):
        least, most = BaseDatabaseOperations.integer_field_ranges[column.get_internal_type()]
        plain = Annotated[int, Field(ge=least, le=most)]
    elif isinstance(column, models.CharField | models.TextField):
        plain = Annotated[str, Field(max_length=column.max_length)]
    else:
        plain = {
            "BinaryField": bytes,
            "BooleanField": bool,
            "DateTimeField": AwareDatetime,
            "FloatField": float,
        }[column.get_internal_type()]
    return plain | None if column.null else plain
