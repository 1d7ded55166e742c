from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from standpoint.management.database import DatabaseCommand
from standpoint.transfer.commands import export_to


class Command(DatabaseCommand):
    help = "Write one study to a file, for another installation or as a copy. The server can keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="The study's short name.")
        parser.add_argument("file", type=Path, help="The zip file to create.")
        parser.add_argument(
            "--recruitment",
            action="store_true",
            help="Add the recruitment table, its payments, and imported annotators' names.",
        )

    def handle(self, *args: str, slug: str, file: Path, recruitment: bool, **options: Any) -> None:
        for note in export_to(file, slug, recruitment=recruitment):
            self.stderr.write(note)
        self.stdout.write(str(file))
