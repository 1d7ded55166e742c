"""A write transaction with the few helpers that raw SQL needs."""

from collections.abc import Iterator, Sequence, Sized
from contextlib import closing, contextmanager, nullcontext
from functools import lru_cache
from typing import Any

from django.db import connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.utils import timezone

from studies.db.locks import write_lock


class Cursor:
    """Speaks to the driver itself, because Django's cursor costs more than these statements do."""

    def __init__(self, connection: BaseDatabaseWrapper) -> None:
        self.connection = connection
        self._driver = connection.connection.cursor()
        self.sqlite = connection.vendor == "sqlite"

    def rows(self, sql: str, *parameters: Any) -> list[tuple[Any, ...]]:
        self.run(sql, *parameters)
        return self._driver.fetchall()

    def run(self, sql: str, *parameters: Any) -> int:
        """Returns how many rows were changed."""
        self._driver.execute(_with_question_marks(sql) if self.sqlite else sql, parameters)
        return self._driver.rowcount

    def lock(self, tables: str, *, wait: bool = True) -> str:
        """The clause that locks the selected rows. On SQLite the transaction holds the whole database."""
        return "" if self.sqlite else f"FOR NO KEY UPDATE OF {tables}{'' if wait else ' SKIP LOCKED'}"

    def now(self) -> Any:
        return self.connection.ops.adapt_datetimefield_value(timezone.now())

    def close(self) -> None:
        self._driver.close()


def marks(values: Sized) -> str:
    return ", ".join(["%s"] * len(values))


def read(sql: str, parameters: Sequence[Any]) -> list[tuple[Any, ...]]:
    connection = connections["default"]
    if connection.connection is None:
        connection.ensure_connection()
    with connection.wrap_database_errors, closing(Cursor(connection)) as cursor:
        return cursor.rows(sql, *parameters)


@contextmanager
def write_cursor() -> Iterator[Cursor]:
    connection = connections["default"]
    # Inside a transaction SQLite's lock is held already, and whoever has ours may be waiting for it.
    lock = write_lock() if connection.vendor == "sqlite" and not connection.in_atomic_block else nullcontext()
    with lock, transaction.atomic(), connection.wrap_database_errors, closing(Cursor(connection)) as cursor:
        yield cursor


@lru_cache(maxsize=256)
def _with_question_marks(sql: str) -> str:
    return sql.replace("%s", "?")
