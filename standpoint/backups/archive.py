"""The backup file: a zip archive of a manifest, a SQLite database and the data folder's files."""

import json
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from standpoint.backups.copying import STAGE, copy_rows, snapshot, staged
from studies.erasure import journal
from studies.erasure.actions import erase_now, unfinished_erasures
from studies.errors import Refusal
from studies.models import Study

FORMAT = "standpoint-backup"
VERSION = 1
MANIFEST = "manifest.json"
DATABASE = "database.sqlite3"
FOLDERS = ("models", "releases", "uploads")


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """A draft in a scratch folder. The file appears only when the block has ended, and only its owner can read it."""
    require_new(path)
    try:
        with TemporaryDirectory(dir=path.parent, prefix=".exporting-") as scratch:
            (draft := Path(scratch, "draft")).touch(0o600)
            yield draft
            require_new(path)
            draft.rename(path)
    except OSError as error:
        raise Refusal(f"{path} cannot be written: {error.strerror}.") from None


def require_new(path: Path) -> None:
    if path.exists() or path.is_symlink():
        raise Refusal(f"{path} exists. Choose another name.")


def write_backup(path: Path) -> None:
    """Safe while the server runs."""
    finish_erasures()
    with new_file(path) as draft, draft.open("wb") as file:
        database = draft.with_name(DATABASE)
        with staged(database), snapshot(), transaction.atomic(STAGE):
            copy_rows("default", STAGE)
        with ZipFile(file, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
            manifest = {"format": FORMAT, "format_version": VERSION, "created": timezone.now().isoformat()}
            archive.writestr(MANIFEST, json.dumps(manifest))
            archive.write(database, DATABASE)
            _add_files(archive)
        file.flush()
        os.fsync(file.fileno())


def finish_erasures() -> None:
    """Do what no worker has done yet, so that the files hold nobody whom the database has lost."""
    if studies := list(Study.objects.filter(pk__in=unfinished_erasures().values("study"))):
        # Its job stays, and tells the study's owners. A damaged release must not cost the backup.
        with suppress(Refusal):
            erase_now(studies)


def unpack_backup(path: Path, folder: Path) -> None:
    try:
        with ZipFile(path) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            if manifest["format"] != FORMAT or DATABASE not in archive.namelist():
                raise BadZipFile
            if manifest["format_version"] != VERSION:
                raise Refusal(
                    f"{path} has format version {manifest['format_version']}. Upgrade Standpoint to read it."
                )
            archive.extractall(folder)
    except (BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, TypeError, ValueError):
        raise Refusal(f"{path} is no Standpoint backup, or it is damaged.") from None
    except OSError as error:
        raise Refusal(f"{path} cannot be unpacked: {error.strerror}.") from None


def _add_files(archive: ZipFile) -> None:
    """Files are written before their rows, so these cover the snapshot that came first."""
    with suppress(FileNotFoundError):
        archive.write(settings.DATA_DIR / journal.NAME, journal.NAME)
    for name in FOLDERS:
        for folder, _, files in os.walk(settings.DATA_DIR / name):
            for file in sorted(Path(folder, file) for file in files):
                with suppress(FileNotFoundError):
                    archive.write(file, file.relative_to(settings.DATA_DIR))
