"""A ZIP archive of images as people make it, and the file in it that an item's cell means."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import unquote
from zipfile import ZipFile, ZipInfo

from studies.errors import Refusal
from studies.images.encoding import BadImage
from studies.items.files import IMAGE_NAME
from studies.tables import shorten
from studies.tables.archives import is_archive, open_archive, unpack
from studies.tables.limits import MEGABYTE

MOST_IMAGES = 50_000
MOST_BYTES_EACH = 50 * MEGABYTE
TABLE_ENDINGS = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".ndjson", ".parquet")
OFFICE_MARKS = {"[Content_Types].xml", "mimetype"}
"""Workbooks and documents are archives too, and may hold images."""
UTF8_FLAG = 0x800


class ImageArchive:
    def __init__(self, name: str, archive: ZipFile) -> None:
        self.name, self._archive = name, archive
        self.paths = {
            member: path for member in archive.infolist() if not _is_litter(path := _path_of(member))
        }
        self.images = [member for member, path in self.paths.items() if IMAGE_NAME.search(path)]
        self.tables = [member for member, path in self.paths.items() if path.lower().endswith(TABLE_ENDINGS)]
        self._by_ending: dict[str, list[ZipInfo]] = defaultdict(list)
        for member, path in self.paths.items():
            for ending in {*_endings(path), *_endings(IMAGE_NAME.sub("", path))}:
                self._by_ending[ending].append(member)

    @property
    def is_of_images(self) -> bool:
        """With one table at most. Several are the files of several coders."""
        return bool(self.images) and not self.tables[1:] and OFFICE_MARKS.isdisjoint(self.paths.values())

    def find(self, cell: str) -> ZipInfo | None:
        """The file whose path ends like the cell, whatever the letter case. The extension may be left out."""
        path = _normal(cell)
        for ending in (*_endings(path), *_endings(_normal(unquote(cell)))):
            # The same name in another folder, as in cats/1.jpg for dogs/1.jpg, is another image.
            whole = ending.count("/") == path.count("/")
            found = [
                one
                for one in self._by_ending.get(ending, ())
                if whole or self.paths[one].count("/") == ending.count("/")
            ]
            if found:
                return self._only(found, path)
        return None

    def read(self, member: ZipInfo) -> bytes:
        if member.file_size > MOST_BYTES_EACH:
            raise BadImage(f"is larger than {MOST_BYTES_EACH // MEGABYTE} MB")
        try:
            return b"".join(self.pieces(member))
        except Refusal:
            raise BadImage("cannot be unpacked: it is damaged or has a password") from None

    def pieces(self, member: ZipInfo) -> Iterator[bytes]:
        return unpack(self.name, self._archive, member)

    def _only(self, found: list[ZipInfo], path: str) -> ZipInfo:
        exact = [one for one in found if self.paths[one] == path]
        spelled = [one for one in found if f"/{self.paths[one]}".endswith(f"/{path}")]
        first, *others = exact or spelled or found
        for other in others:
            if (other.CRC, other.file_size) != (first.CRC, first.file_size):
                one, two = (shorten(self.paths[member]) for member in (first, other))
                raise BadImage(f"could be “{one}” or “{two}”, so the table must name the folder too")
        return first


@contextmanager
def image_archive(path: Path, name: str) -> Iterator[ImageArchive]:
    with path.open("rb") as file:
        if not is_archive(file.read(4)):
            raise Refusal(f"{name} is no ZIP archive. Put the images into one.")
        # macOS adds a hidden file for each.
        with open_archive(name, file, 2 * MOST_IMAGES) as archive:
            yield ImageArchive(name, archive)


def _path_of(member: ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & UTF8_FLAG:
        # macOS writes UTF-8 and does not say so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return _normal(name)


def _normal(path: str) -> str:
    return unicodedata.normalize("NFC", path).replace("\\", "/").removeprefix("./").lstrip("/")


def _endings(path: str) -> list[str]:
    """The path without ever more of its folders."""
    parts = path.casefold().split("/")[-20:]
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _is_litter(path: str) -> bool:
    *folders, name = path.split("/")
    return not name or name.startswith((".", "~$")) or "__MACOSX" in folders
