"""A write transaction with the few helpers that raw SQL needs."""

import threading
from collections.abc import Iterator, Sequence, Sized
from contextlib import contextmanager, nullcontext
from typing import Any

from django.db import connections, transaction
from django.db.backends.utils import CursorWrapper

# SQLite lets a waiting writer sleep and retry. Threads that queue here are woken at once instead.
_sqlite_turn = threading.RLock()


class Ledger:
    def __init__(self, cursor: CursorWrapper) -> None:
        self.cursor = cursor
        self.row_locks = cursor.db.features.has_select_for_update

    def rows(self, sql: str, *parameters: Any) -> list[tuple[Any, ...]]:
        self.cursor.execute(sql, parameters)
        return self.cursor.fetchall()

    def run(self, sql: str, *parameters: Any) -> int:
        """Returns how many rows were changed."""
        self.cursor.execute(sql, parameters)
        return self.cursor.rowcount

    def lock(self, tables: str, *, wait: bool = True) -> str:
        """The clause that locks the selected rows. On SQLite the transaction holds the whole database."""
        return f"FOR NO KEY UPDATE OF {tables}{'' if wait else ' SKIP LOCKED'}" if self.row_locks else ""


def marks(values: Sized) -> str:
    return ", ".join(["%s"] * len(values))


def read(sql: str, parameters: Sequence[Any]) -> list[tuple[Any, ...]]:
    with connections["default"].cursor() as cursor:
        return Ledger(cursor).rows(sql, *parameters)


@contextmanager
def open_ledger() -> Iterator[Ledger]:
    connection = connections["default"]
    turn = _sqlite_turn if connection.vendor == "sqlite" else nullcontext()
    with turn, transaction.atomic(), connection.cursor() as cursor:
        yield Ledger(cursor)
