"""The file of an exported study: a zip archive of a manifest, tables and the releases' files."""

import hashlib
import io
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Annotated, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from pydantic import BaseModel, Field

from standpoint.transfer.format.tables import TABLES
from studies.documents.reading import MAX_BYTES, require_storable, validated
from studies.errors import Refusal, TooLarge
from studies.tables.archives import DAMAGE, unpack
from studies.tables.limits import MAX_ARCHIVE_MEMBERS, MEGABYTE

FORMAT = "standpoint-study"
VERSION = 1
MANIFEST = "manifest.json"
MOST_UNPACKED = 10_000 * MEGABYTE
MOST_PER_BYTE = 200
"""Beyond `SMALL`, a file may unpack to so many times its size. Real studies unpack to about five times."""
SMALL = 100 * MEGABYTE
LONGEST_ROW = 64 * MEGABYTE

RELEASE_FILE = re.compile(r"releases/[0-9]{1,9}/(SHA256SUMS|[A-Za-z0-9][A-Za-z0-9_.-]{0,99}\.(csv|json|md))")
LITTER = re.compile(r"(^|/)(__MACOSX/.*|\._[^/]*|\.DS_Store|Thumbs\.db|desktop\.ini)?$")
"""Folders, and what file managers add to them."""


class Manifest(BaseModel):
    format: str = FORMAT
    format_version: int = VERSION
    created: str
    ancestors: list[Annotated[str, Field(max_length=100)]] = Field(min_length=1, max_length=1000)
    """The studies that it descends from, as the journal of erasures names them. The last is the exported one."""
    recruitment: bool
    files: dict[str, str]
    """By name, the SHA-256 of every other file."""


class Writer:
    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive
        self.files: dict[str, str] = {}

    def add(self, name: str, chunks: Iterable[bytes]) -> str:
        """Returns the file's SHA-256."""
        digest = hashlib.sha256()
        with self.archive.open(name, "w", force_zip64=True) as member:
            for chunk in chunks:
                digest.update(chunk)
                member.write(chunk)
        self.files[name] = digest.hexdigest()
        return self.files[name]

    def finish(self, **about: Any) -> None:
        self.archive.writestr(MANIFEST, Manifest(files=self.files, **about).model_dump_json(indent=1))


class Reader:
    """Nothing is unpacked under a name that the archive chooses."""

    def __init__(self, name: str, archive: ZipFile, size: int) -> None:
        self.name, self.archive = name, archive
        self.members = self._members(size)
        self.manifest = self._manifest()
        self._require_listed_files()

    def damaged(self, cause: str) -> Refusal:
        return Refusal(f"{self.name} is damaged or was edited. {cause}")

    def verify(self) -> Iterator[float]:
        """Compare every file with its checksum. Yields the share that is done."""
        for number, (path, expected) in enumerate(self.manifest.files.items(), 1):
            digest = hashlib.sha256()
            for chunk in self.chunks(path):
                digest.update(chunk)
            if digest.hexdigest() != expected:
                raise self.damaged(f"{path} does not match its checksum.")
            yield number / len(self.manifest.files)

    def chunks(self, path: str) -> Iterator[bytes]:
        return unpack(self.name, self.archive, self.members[path])

    def lines(self, path: str) -> Iterator[bytes]:
        with io.BufferedReader(self.archive.open(self.members[path]), MEGABYTE) as file:  # type: ignore[type-var]
            while line := file.readline(LONGEST_ROW + 1):
                if len(line) > LONGEST_ROW:
                    raise TooLarge(f"A row may have {LONGEST_ROW // MEGABYTE} MB at most.")
                yield line

    def _members(self, size: int) -> dict[str, ZipInfo]:
        """By their names beneath the manifest, which lies in a folder if the archive was packed again."""
        listed = self.archive.infolist()
        if len(listed) > MAX_ARCHIVE_MEMBERS:
            raise TooLarge(f"{self.name} holds more than {MAX_ARCHIVE_MEMBERS:,} files.")
        require_size(self.name, size, sum(member.file_size for member in listed))
        members: dict[str, ZipInfo] = {}
        for member in listed:
            path = member.filename.replace("\\", "/").removeprefix("./")
            if path.startswith("/") or ".." in path.split("/"):
                raise self.damaged(f"The path “{path[:200]}” leads out of the archive.")
            if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise Refusal(
                    f"{self.name} is packed in an unusual way. Pack it again as an ordinary zip file."
                )
            if not LITTER.search(path) and members.setdefault(path, member) is not member:
                raise self.damaged(f"It holds “{path[:200]}” twice.")
        manifests = [path for path in members if path.rpartition("/")[2] == MANIFEST]
        if not manifests:
            inner = " Unpack it, and import the zip file inside." * any(
                one.endswith(".zip") for one in members
            )
            raise Refusal(f"{self.name} is no exported study: it has no {MANIFEST}.{inner}")
        folder = min(manifests, key=len).removesuffix(MANIFEST)
        if outside := [path for path in members if not path.startswith(folder)]:
            raise self.damaged(f"It holds “{outside[0][:200]}” beside the study's folder.")
        return {path.removeprefix(folder): member for path, member in members.items()}

    def _manifest(self) -> Manifest:
        if "SHA256SUMS" in self.members:
            raise Refusal(
                f"{self.name} is a release, not an exported study. Export the study under its Settings, "
                "or upload the release's judgments under New study."
            )
        if self.members[MANIFEST].file_size > MAX_BYTES:
            raise self.damaged(f"{MANIFEST} is too large.")
        try:
            found = json.loads(b"".join(self.chunks(MANIFEST)))
            kind, version = found.get("format"), found.get("format_version")
        except (ValueError, AttributeError, RecursionError):
            raise self.damaged(f"{MANIFEST} cannot be read.") from None
        if kind == "standpoint-backup":
            raise Refusal(
                f"{self.name} is the backup of a whole installation, not an exported study. "
                "The server’s operator can restore it."
            )
        if kind != FORMAT:
            raise Refusal(f"{self.name} is no exported study: its {MANIFEST} is of something else.")
        if version != VERSION:
            raise Refusal(
                f"{self.name} has format version {str(version)[:20]}, and this Standpoint reads version {VERSION}. "
                "Upgrade Standpoint to import it."
            )
        try:
            require_storable(found)
            return validated(Manifest, found)
        except Refusal as refusal:
            raise self.damaged(f"{MANIFEST}: {refusal}") from None

    def _require_listed_files(self) -> None:
        present, tables = self.members.keys() - {MANIFEST}, {table.path for table in TABLES}
        if missing := {TABLES[0].path, *self.manifest.files} - present:
            raise self.damaged(f"{min(missing)[:200]} is missing.")
        if unlisted := present - self.manifest.files.keys():
            raise self.damaged(f"It holds “{min(unlisted)[:200]}”, which its manifest does not list.")
        if unknown := [path for path in present - tables if not RELEASE_FILE.fullmatch(path)]:
            raise Refusal(
                f"{self.name} holds “{min(unknown)[:200]}”, which is no part of a study here. "
                "If a newer Standpoint wrote it, upgrade this one."
            )


def require_size(name: str, packed: int, unpacked: int) -> None:
    if unpacked > MOST_UNPACKED:
        raise TooLarge(f"{name} unpacks to more than {MOST_UNPACKED // MEGABYTE:,} MB, the most for a study.")
    if unpacked > max(SMALL, MOST_PER_BYTE * packed):
        raise TooLarge(f"{name} unpacks to more than {MOST_PER_BYTE} times its size, which no study may.")


@contextmanager
def writing(file: IO[bytes]) -> Iterator[Writer]:
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        yield Writer(archive)
    require_size("The study's file", file.tell(), sum(member.file_size for member in archive.infolist()))


@contextmanager
def reading(path: Path, name: str) -> Iterator[Reader]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise Refusal(f"{name} cannot be read: {error.strerror}.") from None
    with file:
        try:
            archive = ZipFile(file)
        except DAMAGE:
            raise Refusal(
                f"{name} is no zip file, or it is cut off. Choose the file that a study’s export gave you. "
                "A table of items or judgments is uploaded inside a study."
            ) from None
        yield Reader(name, archive, path.stat().st_size)
