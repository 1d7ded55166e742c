"""Locks between processes, above all the one at which writers to SQLite queue.

SQLite lets a waiting writer sleep and try again, so a job that writes batch after batch could keep answers
waiting for seconds. Writers that queue here, from any thread or process, are woken at once instead.
"""

import fcntl
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from django.conf import settings

in_background = ContextVar("in_background", default=False)
"""Set while a job runs. It then leaves a third of the time to other writers."""

_threads = threading.Lock()


@contextmanager
def file_lock(path: Path, *, wait: bool = True) -> Iterator[None]:
    """One holder at a time, and a crash frees it. Raises BlockingIOError unless it may wait."""
    with path.open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield


@contextmanager
def write_lock() -> Iterator[None]:
    with _threads:
        fcntl.flock(file := _lock_file(os.getpid()), fcntl.LOCK_EX)
        start = time.monotonic()
        try:
            yield
        finally:
            fcntl.flock(file, fcntl.LOCK_UN)
    if in_background.get():
        time.sleep((time.monotonic() - start) / 2)


@cache
def _lock_file(process: int) -> int:
    """One for each process, since a forked child would share its parent's lock."""
    return os.open(settings.DATA_DIR / "writing.lock", os.O_RDWR | os.O_CREAT, 0o600)
