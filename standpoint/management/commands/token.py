from argparse import ArgumentParser
from typing import Any

from django.db import transaction

from accounts.actions import issue_token
from standpoint.management.researcher_command import ResearcherCommand


class Command(ResearcherCommand):
    help = "Print a new API token for a researcher, who is created if new."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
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
        with transaction.atomic():
            user = self.researcher(name, options["same_person"])
            token = issue_token(user, label, read_only=read_only, study=study)
        self.stdout.write(token)
