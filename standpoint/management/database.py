"""Bringing the database up to date."""

import os
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, call_command
from django.db import OperationalError, connection, connections
from django.db.migrations.executor import MigrationExecutor

from studies.db.locks import file_lock
from studies.errors import Refusal


class DatabaseCommand(BaseCommand):
    """A command that finds the database up to date."""

    requires_system_checks = []

    def execute(self, *args: Any, **options: Any) -> str | None:
        prepare_database()
        return super().execute(*args, **options)


def prepare_database() -> None:
    """Apply any pending migrations. Commands that start together take turns."""
    if not settings.DATA_DIR.is_dir() or not os.access(settings.DATA_DIR, os.W_OK):
        raise Refusal(
            f"The data folder {settings.DATA_DIR} cannot be written. Set STANDPOINT_DATA to one that can."
        )
    with file_lock(settings.DATA_DIR / "migration.lock"):
        try:
            executor = MigrationExecutor(connection)
        except OperationalError as error:
            raise Refusal(f"The database cannot be reached: {str(error).splitlines()[0]}") from None
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False)
    connections.close_all()
