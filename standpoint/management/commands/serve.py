import socket
import time
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any
from urllib.parse import urljoin

from django.conf import settings
from django.core.management import BaseCommand
from django.db import connections

from standpoint.management.database import prepare_database
from standpoint.worker.supervisor import (
    DEFAULT_PORT,
    add_address_arguments,
    netloc,
    require_free_port,
    supervise,
)


class Command(BaseCommand):
    help = "Migrate the database, then run the web server and a worker until stopped."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address_arguments(parser)

    def handle(self, *args: str, host: str, port: int, processes: int, **options: Any) -> None:
        require_free_port(host, port)
        prepare_database()
        address = urljoin(
            settings.PUBLIC_URL or f"http://{netloc(host, port)}", f"{settings.FORCE_SCRIPT_NAME or ''}/"
        )
        greeting = self.prepare(address, port)
        connections.close_all()

        def greet() -> None:
            _wait_until_listening(host, port)
            self.stdout.write(greeting)
            self.stdout.flush()

        supervise(
            [["web", f"--host={host}", f"--port={port}", f"--processes={processes}"], ["worker"]], greet
        )

    def prepare(self, address: str, port: int) -> str:
        """Returns what to print once the server is up."""
        option = "" if settings.PUBLIC_URL or port == DEFAULT_PORT else f" --port {port}"
        hint = f"`standpoint signin NAME{option}` prints a link that signs you in."
        return f"Standpoint is running at {address}\n{hint}"


def _wait_until_listening(host: str, port: int) -> None:
    for _ in range(100):
        with suppress(OSError), socket.create_connection((host, port), timeout=1):
            return
        time.sleep(0.1)
