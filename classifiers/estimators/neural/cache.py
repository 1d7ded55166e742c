"""What an encoder made of each text, kept on disk under the text's hash."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from classifiers.estimators.errors import BadSetting

# Part of each file's name. Raise it when `backend.reading` computes something else.
FORMAT = 1

Passage = tuple[str, str]
"""A text, and a second one to be read with it, or ''."""


def folder() -> Path:
    return (
        Path(os.environ.get("STANDPOINT_CACHE") or user_cache_path("standpoint")).expanduser() / "embeddings"
    )


def look_up(fingerprint: str, passages: Sequence[Passage]) -> dict[Passage, np.ndarray]:
    query = "SELECT vector FROM vectors WHERE key = ?"
    with _database(fingerprint) as database:
        rows = {passage: database.execute(query, [_key(passage)]).fetchone() for passage in passages}
    return {passage: np.frombuffer(row[0], "<f2") for passage, row in rows.items() if row}


def keep(fingerprint: str, vectors: Mapping[Passage, np.ndarray]) -> None:
    rows = [(_key(passage), vector.astype("<f2").tobytes()) for passage, vector in vectors.items()]
    with _database(fingerprint) as database:
        database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)


def _key(passage: Passage) -> bytes:
    return hashlib.sha256(json.dumps(passage).encode()).digest()


@contextmanager
def _database(fingerprint: str) -> Iterator[sqlite3.Connection]:
    path = folder() / f"{fingerprint}-{FORMAT}.sqlite3"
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
