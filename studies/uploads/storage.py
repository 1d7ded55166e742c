"""The files behind an upload."""

import hashlib
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import timedelta
from functools import partial
from hashlib import sha256
from tempfile import SpooledTemporaryFile
from typing import IO
from zipfile import ZipFile, ZipInfo

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from pydantic import TypeAdapter, ValidationError

from studies.errors import Refusal
from studies.judgments import Judgments
from studies.models import Job, Upload
from studies.tables import limits

FORGOTTEN_AFTER = timedelta(days=2)
CHUNK = 1 << 20
READING = "reading"
"""The file that keeps the judgments last read, so that the import need not read them again. It starts empty."""
JUDGMENTS = TypeAdapter(Judgments)


def store_file(upload: Upload, part: str, name: str, file: IO[bytes]) -> None:
    """Copy the file in, and note it in `upload.files`. One that is too large leaves the part as it was."""
    upload.folder.mkdir(parents=True, exist_ok=True)
    (upload.folder / READING).touch()
    arriving, digest, size = upload.folder / f"{part}.arriving", hashlib.sha256(), 0
    try:
        with arriving.open("wb") as copy:
            while chunk := file.read(CHUNK):
                size += copy.write(chunk)
                digest.update(chunk)
                limits.check_bytes(name, size)
        arriving.replace(upload.folder / part)
    finally:
        arriving.unlink(missing_ok=True)
    upload.files[part] = {"name": name, "size": size, "sha256": digest.hexdigest()}


def as_one_file(files: Sequence[tuple[str, IO[bytes]]]) -> tuple[str, IO[bytes]]:
    """Several files, such as one for each coder, are kept and read as an archive of them."""
    if len(files) == 1:
        return files[0]
    packed, seen = SpooledTemporaryFile(CHUNK), set()  # noqa: SIM115
    with ZipFile(packed, "w") as archive:
        for name, file in files:
            if name in seen:
                raise Refusal(f"Two of the files are called {name}. Name each after its coder.")
            seen.add(name)
            # With a fixed date, the same files have the same checksum.
            with archive.open(ZipInfo(name), "w") as member:
                shutil.copyfileobj(file, member, CHUNK)
    packed.seek(0)
    return "judgments.zip", packed


def total_size(upload: Upload) -> int:
    return sum(file["size"] for file in upload.files.values())


def remove_files(upload: Upload) -> None:
    shutil.rmtree(upload.folder, ignore_errors=True)


def discard_uploads(uploads: QuerySet[Upload]) -> None:
    for upload in uploads.only("code", "study"):
        transaction.on_commit(partial(remove_files, upload))
        upload.delete()


def forget_uploads() -> None:
    """Files that nobody imported may hold personal data, and do not stay."""
    old = Upload.objects.filter(result__isnull=True, changed__lt=timezone.now() - FORGOTTEN_AFTER)
    discard_uploads(old.exclude(job__state__in=Job.PENDING))


def read_once(upload: Upload, how: str, read: Callable[[], Judgments]) -> Judgments:
    """`how` spells all that the reading depends on besides the file.

    The checksum covers it too, so another reading, or one that was not written whole, is passed over.
    """
    path = upload.folder / READING
    with suppress(OSError, ValidationError), path.open("rb") as file:
        if file.readline() == _checksum(how, kept := file.read()):
            return JUDGMENTS.validate_json(kept)
    judgments = read()
    # This mode makes no file, which could be left behind by an upload that is being discarded.
    with suppress(OSError), path.open("r+b") as file:
        kept = JUDGMENTS.dump_json(judgments)
        file.writelines([_checksum(how, kept), kept])
        file.truncate()
    return judgments


def _checksum(how: str, content: bytes) -> bytes:
    return f"{sha256(how.encode() + content).hexdigest()}\n".encode()
