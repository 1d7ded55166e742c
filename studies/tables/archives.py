"""ZIP archives, workbooks among them, opened only if they unpack within the limits."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from studies.errors import Refusal, TooLarge
from studies.tables import limits

# What zipfile raises on damaged, encrypted and unusually compressed archives.
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def is_archive(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return "xl/workbook.xml" in archive.namelist()


@contextmanager
def _refusing_damage(name: str) -> Iterator[None]:
    try:
        yield
    except DAMAGE:
        raise Refusal(f"{name} cannot be unpacked: it is cut off, damaged or has a password.") from None


def open_archive(name: str, data: bytes | IO[bytes], most: int | None = None) -> zipfile.ZipFile:
    with _refusing_damage(name):
        archive = zipfile.ZipFile(io.BytesIO(data) if isinstance(data, bytes) else data)
    members, most = archive.infolist(), most or limits.MAX_ARCHIVE_MEMBERS
    if len(members) > most:
        raise TooLarge(f"{name} holds more than {most:,} files.")
    limits.check_unpacked(name, sum(member.file_size for member in members))
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise Refusal(f"{name} is packed in an unusual way. Pack it again as an ordinary ZIP file.")
    return archive


def unpack(name: str, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """A member in pieces. One that is larger than it claims to be fails its checksum."""
    with _refusing_damage(name), archive.open(member) as stream:
        while piece := stream.read(limits.MEGABYTE):
            yield piece
