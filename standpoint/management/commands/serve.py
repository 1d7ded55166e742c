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
from standpoint.worker import supervisor


class Command(BaseCommand):
    help = "Migrate the database, then run the web server and a worker until stopped."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        supervisor.add_address_arguments(parser)

    def handle(self, *args: str, host: str, port: int, processes: int, **options: Any) -> None:
        supervisor.require_free_port(host, port)
        prepare_database()
        origin = settings.PUBLIC_URL or f"http://{supervisor.netloc(host, port)}"
        greeting = self.prepare(urljoin(origin, f"{settings.FORCE_SCRIPT_NAME or ''}/"), port)
        connections.close_all()

        def greet() -> None:
            _wait_until_listening(host, port)
            self.stdout.write(greeting)
            self.stdout.flush()

        web = ["web", f"--host={host}", f"--port={port}", f"--processes={processes}"]
        supervisor.supervise([web, ["worker"]], greet)

    def prepare(self, address: str, port: int) -> str:
        """Returns what to print once the server is up."""
        option = "" if settings.PUBLIC_URL or port == supervisor.DEFAULT_PORT else f" --port {port}"
        hint = f"`standpoint signin NAME{option}` prints a link that signs you in."
        return f"Standpoint is running at {address}\n{hint}"


def _wait_until_listening(host: str, port: int) -> None:
    for _ in range(100):
        with suppress(OSError), socket.create_connection((host, port), timeout=1):
            return
        time.sleep(0.1)
