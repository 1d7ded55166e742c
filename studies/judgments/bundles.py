"""Exports that come as several files, in a ZIP archive or a folder."""

from collections.abc import Callable
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from zipfile import ZipFile, ZipInfo

from studies.errors import TooLarge
from studies.tables import limits
from studies.tables.archives import open_archive, unpack
from studies.tables.reading import read_file


class Member(NamedTuple):
    path: PurePosixPath
    size: int
    read: Callable[[], bytes]


def _is_content(path: PurePosixPath) -> bool:
    return not any(part.startswith((".", "__MACOSX", "~$")) for part in path.parts)


def _unpacked(name: str, archive: ZipFile, info: ZipInfo) -> bytes:
    limits.check_bytes(f"{info.filename} in {name}", info.file_size)
    return b"".join(unpack(name, archive, info))


def _list_archive(name: str, archive: ZipFile, folder: PurePosixPath) -> list[Member]:
    return [
        Member(folder / info.filename, info.file_size, partial(_unpacked, name, archive, info))
        for info in archive.infolist()
        if not info.is_dir() and _is_content(PurePosixPath(info.filename))
    ]


def archive_members(name: str, archive: ZipFile) -> list[Member]:
    return _with_inner_archives(name, _list_archive(name, archive, PurePosixPath()))


def folder_members(name: str, folder: Path) -> list[Member]:
    members = []
    for path in folder.rglob("*"):
        inside = PurePosixPath(path.relative_to(folder).as_posix())
        if path.is_file() and _is_content(inside):
            members.append(Member(inside, path.stat().st_size, partial(read_file, path, str(inside))))
            _check_total(name, len(members), 0)
    return _with_inner_archives(name, members)


def _with_inner_archives(name: str, members: list[Member]) -> list[Member]:
    """INCEpTION packs each annotator's document in an archive of its own. Deeper ones stay closed."""
    found, size = [], sum(member.size for member in members)
    for member in members:
        inner = [member]
        if member.path.suffix.lower() == ".zip":
            label = f"{member.path} in {name}"
            inner = _list_archive(label, open_archive(label, member.read()), member.path)
            size += sum(each.size for each in inner)
        found += inner
        _check_total(name, len(found), size)
    return sorted(found, key=lambda member: member.path)


def _check_total(name: str, count: int, size: int) -> None:
    if count > limits.MAX_ARCHIVE_MEMBERS or size > limits.MAX_UNPACKED_BYTES:
        raise TooLarge(
            f"{name} holds more than {limits.MAX_ARCHIVE_MEMBERS:,} files or "
            f"{limits.MAX_UNPACKED_BYTES // limits.MEGABYTE:,} MB."
        )
