from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from standpoint.database import prepare_database
from studies.accounts import ensure_researcher, issue_token


class Command(BaseCommand):
    help = "Print a new API token for a researcher, who is created if new."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")

    def handle(self, *args: str, name: str, **options: Any) -> None:
        prepare_database()
        self.stdout.write(issue_token(ensure_researcher(name), "From the command line"))
