from argparse import ArgumentParser
from typing import Any
from urllib.parse import urljoin

from django.conf import settings

from accounts.actions import sign_in_path
from standpoint.management.researcher_command import ResearcherCommand
from standpoint.worker.supervisor import DEFAULT_PORT


class Command(ResearcherCommand):
    help = "Print a link that signs a researcher in once. They are created if new."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--port", type=int, default=DEFAULT_PORT, help="The server's port, if PUBLIC_URL is unset."
        )

    def handle(self, *args: str, name: str, port: int, **options: Any) -> None:
        address = settings.PUBLIC_URL or f"http://127.0.0.1:{port}"
        self.stdout.write(urljoin(address, sign_in_path(self.researcher(name, options["same_person"]))))
