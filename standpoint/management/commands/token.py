from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand
from django.db import transaction

from standpoint.database import prepare_database
from studies.accounts import ensure_researcher, issue_token


class Command(BaseCommand):
    help = "Print a new API token for a researcher, who is created if new."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--read-only", action="store_true", help="It may only read and download.")
        parser.add_argument("--study", metavar="SLUG", help="It opens this study alone.")
        parser.add_argument(
            "--label",
            default="From the command line",
            help="Its name on the account page and in the audit log.",
        )

    def handle(
        self, *args: str, name: str, label: str, read_only: bool, study: str | None, **options: Any
    ) -> None:
        prepare_database()
        with transaction.atomic():
            token = issue_token(ensure_researcher(name), label, read_only=read_only, study=study)
        self.stdout.write(token)
