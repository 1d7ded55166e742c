"""An installation as a step has left it, kept so that later steps can each start from a copy."""

import shutil
from pathlib import Path

from django.conf import settings
from django.db import connection, connections

WORKING = "growth"


class States:
    def __init__(self, folder: Path) -> None:
        self.folder = folder / connection.vendor
        if connection.vendor == "postgresql":
            # The database that DATABASE_URL names is left as it is.
            self.server = connection.copy()
            connection.settings_dict["NAME"] = WORKING
            self._copy_database("template0", WORKING)

    def __contains__(self, name: str) -> bool:
        return (self.folder / name).exists()

    def save(self, name: str) -> None:
        self._copy_database(WORKING, f"{WORKING}-{name}")
        _copy_folder(settings.DATA_DIR, self.folder / name)

    def load(self, name: str) -> None:
        self._copy_database(f"{WORKING}-{name}", WORKING)
        _copy_folder(self.folder / name, settings.DATA_DIR)

    def _copy_database(self, source: str, target: str) -> None:
        connections.close_all()
        if connection.vendor == "postgresql":
            with self.server.cursor() as cursor:
                cursor.execute(f'DROP DATABASE IF EXISTS "{target}"')
                cursor.execute(f'CREATE DATABASE "{target}" TEMPLATE "{source}"')
            self.server.close()


def _copy_folder(source: Path, target: Path) -> None:
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(source, target)
