"""A PostgreSQL and a Redis that belong to one test, or to one command: python -m tests.support.services COMMAND"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import psycopg2
import redis

from tests.support.server import free_port

POSTGRES_PATH = os.pathsep.join(
    [os.environ["PATH"], "/usr/sbin", *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
)


def kill(pid):
    """End a process and all that it started, with no chance to tidy up."""
    processes = [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    psutil.wait_procs(processes, 10)


class Service:
    program: str
    user = None

    @classmethod
    def path(cls):
        return shutil.which(cls.program, path=POSTGRES_PATH)

    def __enter__(self):
        self.folder, self.port = Path(tempfile.mkdtemp()), free_port()
        if self.user:
            shutil.chown(self.folder, self.user)
        self.set_up()
        self.start()
        return self

    def __exit__(self, *error):
        self.kill()
        shutil.rmtree(self.folder)

    def set_up(self):
        pass

    def start(self):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(
            [self.path(), *self.options()], cwd=self.folder, user=self.user, **quiet
        )
        while self.process.poll() is None:
            with suppress(psycopg2.OperationalError, redis.ConnectionError):
                return self.greet()
            time.sleep(0.1)
        raise RuntimeError(f"{self.program} did not start.")

    def kill(self):
        if self.process.poll() is None:
            kill(self.process.pid)


class Postgres(Service):
    program = "postgres"
    # It refuses to run as root.
    user = "postgres" if os.geteuid() == 0 else None

    @property
    def url(self):
        return f"postgresql://standpoint@127.0.0.1:{self.port}/postgres"

    def set_up(self):
        options = [
            "-D",
            "db",
            "-U",
            "standpoint",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--locale=C.UTF-8",
            "--no-sync",
        ]
        initdb = Path(self.path()).with_name("initdb")
        subprocess.run([initdb, *options], cwd=self.folder, user=self.user, check=True, capture_output=True)

    def options(self):
        return ["-D", "db", "-p", str(self.port), "-k", "", "-h", "127.0.0.1", "-N", "300"]

    def greet(self):
        psycopg2.connect(self.url).close()


class Redis(Service):
    program = "redis-server"

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def options(self):
        return ["--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]

    def greet(self):
        redis.from_url(self.url).ping()


class Pooler(Service):
    """PgBouncer in front of a PostgreSQL. Each transaction may get another of its few connections."""

    program = "pgbouncer"
    user = Postgres.user

    def __init__(self, database_url):
        self.behind = urlsplit(database_url)

    @property
    def url(self):
        return self.behind._replace(netloc=f"standpoint@127.0.0.1:{self.port}").geturl()

    def set_up(self):
        (self.folder / "users").write_text('"standpoint" ""')
        (self.folder / "pooler.ini").write_text(
            f"[databases]\n* = host={self.behind.hostname} port={self.behind.port}\n[pgbouncer]\n"
            f"listen_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
            "auth_type = trust\nauth_file = users\npool_mode = transaction\n"
            # What a session leaves on its connection is then lost for certain, and not only now and then.
            "server_reset_query_always = 1\n"
        )

    def options(self):
        return ["pooler.ini"]

    def greet(self):
        psycopg2.connect(self.url).close()


if __name__ == "__main__":
    with Postgres() as database, Redis() as broker:
        stack = {"DATABASE_URL": database.url, "REDIS_URL": broker.url}
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | stack))
