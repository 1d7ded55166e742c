"""Inserting and reading many rows, without model instances, on which Django would spend most of the time."""

from array import array
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from django.db import connections, models

from studies.db.batches import batches
from studies.db.cursor import Cursor, marks

MOST_PARAMETERS = 10_000
READ_AT_ONCE = 2000
FILES_AT_ONCE = 20
MANY = 500
"""So many new rows are worth `refresh_statistics`."""


def rows_at_once(model: type[models.Model], usual: int) -> int:
    """Far fewer, if each row holds a file."""
    holds_files = any(isinstance(field, models.BinaryField) for field in model._meta.concrete_fields)
    return FILES_AT_ONCE if holds_files else usual


def stream_rows(rows: models.QuerySet[Any], *fields: Any) -> Iterator[tuple[Any, ...]]:
    """The fields or expressions of each row, in the query's order, holding few rows at a time.

    PostgreSQL streams only through a cursor that outlives its transaction, which a pooler would lose. There
    the ids are read first and the rows by their ids, so a row that is deleted meanwhile is left out.
    """
    size = rows_at_once(rows.model, READ_AT_ONCE)
    if connections["default"].vendor == "sqlite":
        yield from rows.values_list(*fields).iterator(size)
        return
    ids = array("q", rows.values_list("pk", flat=True).iterator(READ_AT_ONCE))
    for some in batches(ids, size):
        query = rows.model._base_manager.filter(pk__in=some).order_by().values_list(*fields, "pk")
        found = {row[-1]: row[:-1] for row in query}
        yield from (found[pk] for pk in some if pk in found)


def insert_rows(
    cursor: Cursor,
    model: type[models.Model],
    names: Sequence[str],
    rows: Sequence[Sequence[Any]],
    **same: Any,
) -> list[int]:
    """Insert rows of the fields in `names`, and return their ids in order.

    The rows' cells go to the database as they are, so JSON must be text already. Other fields take the value
    given in `same`, or else their default.
    """
    connection, fields = connections["default"], {field.name: field for field in model._meta.concrete_fields}
    rest = [field for name, field in fields.items() if name not in names and not field.primary_key]
    fixed = tuple(
        field.get_db_prep_save(same.get(field.name, field.get_default()), connection) for field in rest
    )
    columns = [
        connection.ops.quote_name(str(field.column)) for field in (*map(fields.__getitem__, names), *rest)
    ]
    head = f"INSERT INTO {model._meta.db_table} ({', '.join(columns)}) VALUES "
    ids: list[int] = []
    for some in batches(rows, MOST_PARAMETERS // len(columns)):
        sql = head + ", ".join([f"({marks(columns)})"] * len(some)) + " RETURNING id"
        # Ids grow in the order of the rows, whatever the order in which they are returned.
        ids += sorted(pk for (pk,) in cursor.rows(sql, *chain.from_iterable((*row, *fixed) for row in some)))
    return ids


def refresh_statistics(*tables: type[models.Model]) -> None:
    """PostgreSQL plans queries by old row counts until it next looks, and the next query often comes at once."""
    connection = connections["default"]
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {', '.join(model._meta.db_table for model in tables)}")
