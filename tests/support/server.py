"""A real `standpoint serve`, on PostgreSQL and Redis when the environment names them."""

import os
import random
import socket
import subprocess
import sys
import time
import uuid
from contextlib import closing, suppress
from urllib.parse import urlsplit

import httpx
import psycopg2

from tests.paths import ROOT
from tests.support.clients import Researcher

MANAGE = [sys.executable, str(ROOT / "manage.py")]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def on_postgres(statement):
    with closing(psycopg2.connect(os.environ["DATABASE_URL"])) as connection:
        connection.autocommit = True
        connection.cursor().execute(statement)


class Server:
    """An installation of its own, with a data folder, a database and a Redis database that nobody shares."""

    def __init__(self, folder, **environment):
        self.folder, self.port = folder, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = {**os.environ, "STANDPOINT_DATA": str(folder / "data")}
        self.command, self.processes = MANAGE, []
        self.database = None
        if url := os.environ.get("DATABASE_URL"):
            self.database = f"standpoint_{uuid.uuid4().hex}"
            on_postgres(f"CREATE DATABASE {self.database}")
            self.env["DATABASE_URL"] = urlsplit(url)._replace(path=f"/{self.database}").geturl()
        if url := os.environ.get("REDIS_URL"):
            # A message that reaches the wrong installation is only sent again, so a rare clash does no harm.
            self.env["REDIS_URL"] = (
                urlsplit(url)._replace(path=f"/{random.SystemRandom().randrange(16)}").geturl()
            )
        self.env.update(environment)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for process in self.processes:
            process.terminate()
        for process in self.processes:
            process.wait(30)
        if self.database:
            on_postgres(f"DROP DATABASE {self.database} WITH (FORCE)")

    def spawn(self, *command):
        with (self.folder / "log").open("a") as log:
            process = subprocess.Popen([*self.command, *command], env=self.env, stdout=log, stderr=log)
        self.processes.append(process)
        return process

    def start(self, command="serve", *options):
        process = self.spawn(command, *options, "--host", "127.0.0.1", "--port", str(self.port))
        deadline = time.monotonic() + 120
        while process.poll() is None and time.monotonic() < deadline:
            with suppress(httpx.TransportError):
                if httpx.get(f"{self.url}/healthz", verify=False).status_code == 200:
                    return process
            time.sleep(0.2)
        raise AssertionError(f"The server did not start:\n{self.log()}")

    def log(self):
        return (self.folder / "log").read_text()

    def run(self, *command):
        """What a command prints on this installation."""
        done = subprocess.run(
            [*self.command, *map(str, command)], env=self.env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def researcher(self, name="ada"):
        return Researcher(self.url, self.run("token", name))

    def sign_in_link(self, name="ada"):
        return self.run("signin", name, "--port", self.port)
