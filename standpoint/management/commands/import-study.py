from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from standpoint.management.database import DatabaseCommand
from standpoint.transfer.commands import import_from


class Command(DatabaseCommand):
    help = "Make a study of an exported file, and print its slug. The server can keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="The exported study.")
        parser.add_argument(
            "--owner", required=True, metavar="NAME", help="Its only member. A new name is fine."
        )
        parser.add_argument("--slug", default="", help="By default its own, or a free one if that is taken.")

    def handle(self, *args: str, file: Path, owner: str, slug: str, **options: Any) -> None:
        imported = import_from(file, owner, slug)
        for note in imported.notes:
            self.stderr.write(note)
        self.stdout.write(imported.study)
