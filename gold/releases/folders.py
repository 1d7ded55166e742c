"""A release's folder: its manifest and checksums, and the locks of those who write there."""

import fcntl
import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from agreement.stats.results import ReportData
from gold.models import Release, releases_folder
from gold.releases.card import dataset_card

CARD, SUMS, MANIFEST = "README.md", "SHA256SUMS", "manifest.json"


@contextmanager
def locked(study_id: int, work: Literal["building", "amending"], *, wait: bool = True) -> Iterator[None]:
    """One process at a time, for each study. A crash frees the lock. Raises BlockingIOError unless it may wait."""
    home = releases_folder(study_id)
    home.mkdir(parents=True, exist_ok=True)
    with (home / f"{work}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a draft to write. It takes the file's place in one step, so a reader or a crash finds either whole."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """A file that has this text already is left alone."""
    if not path.exists() or path.read_bytes() != text.encode():
        with replacing(path) as draft:
            draft.write_bytes(text.encode())


def write_manifest(folder: Path, manifest: dict[str, Any]) -> None:
    written = json.dumps(manifest, ensure_ascii=False, allow_nan=False, indent=1, sort_keys=True)
    write_text(folder / MANIFEST, f"{written}\n")


def write_report(folder: Path, slug: str, report: ReportData) -> None:
    written = json.dumps(report, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    write_text(folder / f"{slug}.report.json", f"{written}\n")


def write_sums(folder: Path, names: Iterable[str]) -> list[dict[str, Any]]:
    """Returns SHA256SUMS and the files that it lists, as the record has them."""
    files = [describe_file(folder / name) for name in sorted({*names} - {CARD, SUMS})]
    write_text(folder / SUMS, "".join(f"{file['sha256']}  {file['name']}\n" for file in files))
    return [describe_file(folder / SUMS), *files]


def write_card(folder: Path, release: Release) -> dict[str, Any]:
    write_text(folder / CARD, dataset_card(release))
    return describe_file(folder / CARD)


def describe_file(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        os.fsync(file.fileno())
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return {"name": path.name, "bytes": path.stat().st_size, "sha256": digest}
