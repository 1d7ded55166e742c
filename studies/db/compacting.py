"""SQLite keeps what was deleted, in free space and in its write-ahead log, until both are written anew."""

import time

from django.conf import settings
from django.db import connection

from studies.db.locks import write_lock
from studies.errors import Conflict

LONGEST_WAIT = 300
"""Seconds for which a reader, such as a backup, may keep the log from being emptied."""


def compact_database() -> None:
    """Writers wait meanwhile. `PRAGMA secure_delete` would spare them that, but misses rows that pages have moved."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return
    with write_lock(), connection.cursor() as cursor:
        cursor.execute("VACUUM")
    deadline = time.monotonic() + LONGEST_WAIT
    while not _empty_log():
        if time.monotonic() > deadline:
            raise Conflict("Something kept reading the database, so its log could not be emptied yet.")
        time.sleep(0.2)


def _empty_log() -> bool:
    """A checkpoint keeps writers out while it waits for readers, so it must give up soon."""
    usual = settings.DATABASES["default"]["OPTIONS"]["timeout"]
    with write_lock(), connection.cursor() as cursor:
        cursor.execute("PRAGMA busy_timeout = 50")
        try:
            busy, *_ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {1000 * usual}")
    return not busy
