"""Bringing the database up to date."""

import fcntl
import os

from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection, connections
from django.db.migrations.executor import MigrationExecutor

from studies.errors import Refusal


def prepare_database() -> None:
    """Apply any pending migrations. Commands that start together take turns."""
    if not settings.DATA_DIR.is_dir() or not os.access(settings.DATA_DIR, os.W_OK):
        raise Refusal(
            f"The data folder {settings.DATA_DIR} cannot be written. Set STANDPOINT_DATA to one that can."
        )
    with (settings.DATA_DIR / "migration.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            executor = MigrationExecutor(connection)
        except OperationalError as error:
            raise Refusal(f"The database cannot be reached: {str(error).splitlines()[0]}") from None
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False)
    connections.close_all()
