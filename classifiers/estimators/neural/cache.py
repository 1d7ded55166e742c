"""What an encoder made of each text, kept on disk under the text's hash."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from contextvars import ContextVar
from pathlib import Path

from platformdirs import user_cache_path

from classifiers.estimators.errors import BadSetting

# Part of each file's name. Raise it when `backend.reading` computes something else.
FORMAT = 1

Passage = tuple[str, str]
"""A text, and a second one to be read with it, or ''."""

own_folder: ContextVar[Path | None] = ContextVar("own_folder", default=None)
"""Set by a caller whose vectors must be erased together one day."""


def folder(default: Path | None = None) -> Path:
    chosen = os.environ.get("STANDPOINT_CACHE") or default or user_cache_path("standpoint")
    return Path(chosen).expanduser() / "embeddings"


def empty(place: Path) -> None:
    """The files stay, since another process may be writing to them."""
    for path in place.glob("*.sqlite3"):
        with _database(path) as database:
            database.executescript("DELETE FROM vectors; VACUUM")


def look_up(fingerprint: str, passages: Sequence[Passage]) -> dict[Passage, bytes]:
    query = "SELECT vector FROM vectors WHERE key = ?"
    with _database(_path(fingerprint)) as database:
        rows = {passage: database.execute(query, [_key(passage)]).fetchone() for passage in passages}
    return {passage: row[0] for passage, row in rows.items() if row}


def keep(fingerprint: str, vectors: Mapping[Passage, bytes]) -> None:
    rows = [(_key(passage), vector) for passage, vector in vectors.items()]
    with _database(_path(fingerprint)) as database:
        database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)


def _key(passage: Passage) -> bytes:
    return hashlib.sha256(json.dumps(passage).encode()).digest()


def _path(fingerprint: str) -> Path:
    return (own_folder.get() or folder()) / f"{fingerprint}-{FORMAT}.sqlite3"


@contextmanager
def _database(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=60)) as database, database:
            database.execute(
                "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB NOT NULL)"
            )
            yield database
    except (OSError, sqlite3.Error) as error:
        raise BadSetting(
            f"The cache of embeddings, {path}, cannot be used: {error}. "
            "Delete it, or set STANDPOINT_CACHE to a folder that can be written."
        ) from None
