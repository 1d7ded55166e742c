from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from standpoint.backups.restoring import restore_backup
from standpoint.management.database import DatabaseCommand


class Command(DatabaseCommand):
    help = "Make this installation what a backup holds, whichever database either of them uses."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="The backup.")
        parser.add_argument("--replace", action="store_true", help="Replace the studies that are here.")

    def handle(self, *args: str, file: Path, replace: bool, **options: Any) -> None:
        self.stdout.write("\n".join(restore_backup(file, replace=replace)))
