"""Running the web server and the worker as one program."""

import os
import signal
import socket
import subprocess
import sys
import threading
import time
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path

from studies.errors import Refusal

PARENT = "STANDPOINT_SUPERVISOR"
GRACE_SECONDS = 8
DEFAULT_PORT = 8000


def add_address_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="The address to listen on.")
    parser.add_argument("--port", type=_port, default=DEFAULT_PORT, help="By default %(default)s.")
    parser.add_argument(
        "--processes", type=int, default=0, help="Web processes. By default 1 on SQLite, and 2 on PostgreSQL."
    )


def netloc(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def require_free_port(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
        raise Refusal(
            f"Cannot listen on {netloc(host, port)}: {cause}. Choose another --host or --port."
        ) from None


def supervise(commands: list[list[str]], started: Callable[[], None]) -> None:
    """Run these `standpoint` commands, restarting any that ends, until SIGTERM or Ctrl-C."""
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: stop.set())
    children = [_spawn(command) for command in commands]
    try:
        started()
        while not stop.wait(1):
            for index, child in enumerate(children):
                if child.poll() is not None and not stop.is_set():
                    print(
                        f"The {commands[index][0]} process ended ({child.returncode}). Restarting.",
                        file=sys.stderr,
                    )
                    children[index] = _spawn(commands[index])
    finally:
        _stop(children)


def follow_supervisor() -> None:
    """In a supervised process: stop when the supervisor is gone, even if it was killed outright."""
    if parent := os.environ.pop(PARENT, ""):

        def watch() -> None:
            while os.getppid() == int(parent):
                time.sleep(0.5)
            os.kill(os.getpid(), signal.SIGTERM)

        threading.Thread(target=watch, daemon=True).start()


def python_path() -> str:
    return os.pathsep.join(filter(None, [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")]))


def _spawn(command: list[str]) -> subprocess.Popen[bytes]:
    # The child must import this copy of the code, whatever lies in the working directory.
    launcher = [sys.executable, "-P", "-m", "standpoint"]
    return subprocess.Popen(
        [*launcher, *command], env={**os.environ, "PYTHONPATH": python_path(), PARENT: str(os.getpid())}
    )


def _stop(children: list[subprocess.Popen[bytes]]) -> None:
    for child in children:
        child.terminate()
    deadline = time.monotonic() + GRACE_SECONDS
    for child in children:
        try:
            child.wait(max(0, deadline - time.monotonic()))
        except subprocess.TimeoutExpired:
            child.kill()
            child.wait()


def _port(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 65_535:
        raise ArgumentTypeError("a port is a number from 1 to 65535")
    return int(text)
