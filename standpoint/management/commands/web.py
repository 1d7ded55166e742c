from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand
from django.db import connection
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger

from standpoint.management.database import prepare_database
from standpoint.worker.supervisor import add_address_arguments, follow_supervisor, netloc, require_free_port

THREADS = 8


class Command(BaseCommand):
    help = "Migrate the database, then run the web server alone. Jobs need a `worker` beside it."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address_arguments(parser)

    def handle(self, *args: str, host: str, port: int, processes: int, **options: Any) -> None:
        follow_supervisor()
        require_free_port(host, port)
        prepare_database()
        Server(netloc(host, port), max(processes, 0) or (1 if connection.vendor == "sqlite" else 2)).run()


class SharedLog(Logger):
    """Sends Gunicorn's messages through the product's own log."""

    def setup(self, cfg: Any) -> None:
        super().setup(cfg)
        self.error_log.handlers.clear()
        self.error_log.propagate = True
        self.error_log.setLevel("WARNING")


class Server(BaseApplication):
    def __init__(self, bind: str, processes: int) -> None:
        self.options = {
            "bind": bind,
            "workers": processes,
            "worker_class": "gthread",
            "threads": THREADS,
            "worker_connections": 4000,
            "keepalive": 75,
            "graceful_timeout": 5,
            "preload_app": True,
            "logger_class": SharedLog,
            "control_socket_disable": True,
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        from standpoint.wsgi import application

        # Import the views now, so that the first participants do not wait for it.
        get_resolver().check()
        return application
