"""Copying every row, with its id, from one database to another."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from django.apps import apps
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connections, models
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.loader import MigrationLoader
from django.db.models.functions import Cast
from django.db.utils import ConnectionHandler

from studies.db.bulk import MOST_PARAMETERS, rows_at_once
from studies.db.cursor import marks
from studies.errors import Refusal

STAGE = "backup"
COPIED_AS_READ = (
    models.IntegerField,
    models.ForeignKey,
    models.BooleanField,
    models.CharField,
    models.TextField,
    models.JSONField,
)
"""Both databases take these as either gives them. Preparing each cell would take most of a backup's time."""


def kept_models() -> list[type[models.Model]]:
    """Researchers and all of the product's own tables. Sessions are left behind."""
    own = (config for config in apps.get_app_configs() if not config.name.startswith("django."))
    return [User, *(model for config in own for model in config.get_models(include_auto_created=True))]


@contextmanager
def staged(path: Path) -> Iterator[None]:
    """Makes this SQLite file the database `STAGE`, migrated to today's schema."""
    options = {"init_command": "PRAGMA synchronous=OFF"}
    handler = ConnectionHandler(
        {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": options}}
    )
    connections.settings[STAGE] = handler.settings["default"]
    try:
        loader = MigrationLoader(connections[STAGE])
        if set(loader.applied_migrations) - set(loader.disk_migrations):
            raise Refusal("This backup comes from a newer Standpoint. Upgrade, then restore it.")
        call_command("migrate", database=STAGE, verbosity=0, interactive=False)
        yield
    finally:
        connections[STAGE].close()
        del connections[STAGE], connections.settings[STAGE]


@contextmanager
def snapshot() -> Iterator[None]:
    """All reads see one moment, and no writer waits. `atomic` would take SQLite's write lock."""
    connection = connections["default"]
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def copy_rows(source: str, target: str) -> None:
    """Inside a transaction on the target, which checks references only as it commits."""
    connection = connections[target]
    for model in kept_models():
        fields = model._meta.concrete_fields
        columns = ", ".join(connection.ops.quote_name(str(field.column)) for field in fields)
        head = f"INSERT INTO {model._meta.db_table} ({columns}) VALUES "
        for rows in _read_batches(model, source):
            cells = list(chain.from_iterable(rows))
            for place, field in enumerate(fields):
                if not isinstance(field, COPIED_AS_READ):
                    column = slice(place, None, len(fields))
                    cells[column] = [field.get_db_prep_save(cell, connection) for cell in cells[column]]
            with connection.cursor() as cursor:
                cursor.execute(head + ", ".join([f"({marks(fields)})"] * len(rows)), cells)


def _read_batches(model: type[models.Model], source: str) -> Iterator[list[tuple[Any, ...]]]:
    """By ranges of keys, since PostgreSQL would hand over a whole table at once. JSON stays text."""
    fields = model._meta.concrete_fields
    cells = [
        Cast(field.attname, models.TextField()) if isinstance(field, models.JSONField) else field.attname
        for field in fields
    ]
    key, size = fields.index(model._meta.pk), rows_at_once(model, MOST_PARAMETERS // len(fields))
    later = rows = model._base_manager.using(source).order_by("pk").values_list(*cells)
    while batch := list(later[:size]):
        yield batch
        later = rows.filter(pk__gt=batch[-1][key])


def advance_ids(connection: BaseDatabaseWrapper, model: type[models.Model], gap: int = 0) -> None:
    """Let new ids start beyond all that this database holds or ever gave out."""
    if not isinstance(model._meta.pk, models.AutoField):
        return
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("UPDATE sqlite_sequence SET seq = seq + %s WHERE name = %s", [gap, table])
            if not cursor.rowcount:
                cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, gap])
        else:
            cursor.execute(
                f"""SELECT setval(name, GREATEST(nextval(name), (SELECT MAX(id) FROM {table})) + %s)
                    FROM pg_get_serial_sequence(%s, 'id') AS name""",
                [gap, table],
            )
