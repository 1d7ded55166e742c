from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from standpoint.backups.archive import write_backup
from standpoint.management.database import DatabaseCommand


class Command(DatabaseCommand):
    help = "Write the whole installation to one file. The server can keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="The zip file to create.")

    def handle(self, *args: str, file: Path, **options: Any) -> None:
        write_backup(file)
        self.stdout.write(str(file))
