from argparse import ArgumentParser
from typing import Any
from urllib.parse import urljoin

from django.conf import settings
from django.core.management import BaseCommand

from standpoint.database import prepare_database
from standpoint.supervisor import DEFAULT_PORT
from studies.accounts import ensure_researcher, sign_in_path


class Command(BaseCommand):
    help = "Print a link that signs a researcher in once. They are created if new."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument(
            "--port", type=int, default=DEFAULT_PORT, help="The server's port, if PUBLIC_URL is unset."
        )

    def handle(self, *args: str, name: str, port: int, **options: Any) -> None:
        prepare_database()
        address = settings.PUBLIC_URL or f"http://127.0.0.1:{port}"
        self.stdout.write(urljoin(address, sign_in_path(ensure_researcher(name))))
