"""What the operator sets in the environment."""

import os
import secrets
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import SplitResult, urlsplit

import dj_database_url
from platformdirs import user_data_path

from studies.errors import Refusal


def data_folder() -> Path:
    folder = Path(os.environ.get("STANDPOINT_DATA") or user_data_path("standpoint")).expanduser().absolute()
    # Commands that work on files need no folder. Those that do say so when they prepare the database.
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


@cache
def secret_key() -> str:
    path = data_folder() / "secret-key"
    if not path.exists():
        # Linking a finished file lets processes that start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text()


def database() -> Mapping[str, Any]:
    if url := os.environ.get("DATABASE_URL"):
        if urlsplit(url).scheme not in ("postgres", "postgresql"):
            raise Refusal("DATABASE_URL must look like postgresql://user:password@host/name, or be unset.")
        # A transaction pooler would lose a cursor between two reads. `studies.db.bulk.stream_rows` needs none.
        return dj_database_url.parse(
            url, conn_max_age=None, conn_health_checks=True, disable_server_side_cursors=True
        )
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": data_folder() / "standpoint.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        },
    }


def public_address() -> SplitResult:
    """All its parts are empty when PUBLIC_URL is unset."""
    address = urlsplit(os.environ.get("PUBLIC_URL", "").rstrip("/"))
    if address.geturl() and not (address.scheme in ("http", "https") and address.hostname):
        raise Refusal("PUBLIC_URL must look like https://example.org or https://example.org/lab.")
    return address


def log_level() -> str:
    level = os.environ.get("STANDPOINT_LOG_LEVEL", "").upper() or "WARNING"
    if level not in ("INFO", "WARNING", "ERROR"):
        raise Refusal("STANDPOINT_LOG_LEVEL must be info, warning or error.")
    return level


def rate(variable: str, default: int) -> str:
    """As Django REST framework spells it."""
    return f"{_whole_number(variable, default, 10**9)}/min"


class LanguageModels(NamedTuple):
    """The OpenAI-compatible endpoint whose models may answer rounds. With no names, it is never called."""

    url: str = ""
    key: str = ""
    names: tuple[str, ...] = ()
    timeout: float = 120
    concurrency: int = 4


def language_models() -> LanguageModels:
    url, key, listed = (
        os.environ.get(f"STANDPOINT_LLM_{name}", "").strip() for name in ("URL", "KEY", "MODELS")
    )
    if not url:
        return LanguageModels()
    if urlsplit(url).scheme not in ("http", "https") or not urlsplit(url).hostname:
        raise Refusal("STANDPOINT_LLM_URL must look like https://example.org/v1, or be unset.")
    if not (names := tuple(dict.fromkeys(listed.replace(",", " ").split()))):
        raise Refusal("STANDPOINT_LLM_MODELS must list the names of the models that researchers may use.")
    if not (key.isascii() and key.isprintable()):
        raise Refusal("STANDPOINT_LLM_KEY holds a character that no header can carry.")
    timeout = _whole_number("STANDPOINT_LLM_TIMEOUT", 120, 3600)
    return LanguageModels(url, key, names, timeout, _whole_number("STANDPOINT_LLM_CONCURRENCY", 4, 64))


def _whole_number(variable: str, default: int, most: int) -> int:
    given = os.environ.get(variable) or str(default)
    if not given.isdecimal() or not 1 <= int(given) <= most:
        raise Refusal(f"{variable} must be a whole number from 1 to {most:,}.")
    return int(given)
