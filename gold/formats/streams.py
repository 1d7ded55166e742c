"""Bytes handed on as they are made, so that no download is held in memory."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from studies.db.batches import batches

Chunks = Iterable[bytes]
BLOCK = 1 << 16


class Sink(io.RawIOBase):
    """A file for writers that only append. `drain` takes out what they have written so far."""

    def __init__(self) -> None:
        self.parts: list[bytes] = []
        self.written = 0

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.parts.append(bytes(data))
        self.written += len(self.parts[-1])
        return len(self.parts[-1])

    def tell(self) -> int:
        return self.written

    def drain(self) -> Iterator[bytes]:
        data, self.parts = b"".join(self.parts), []
        if data:
            yield data


def begun(chunks: Iterator[bytes]) -> Chunks:
    """Makes the first now. Until that is sent, a refusal can still reach the client as one."""
    return chain([next(chunks, b"")], chunks)


def text_chunks(lines: Iterable[str]) -> Iterator[bytes]:
    return ("".join(batch).encode() for batch in batches(lines, 500))


def file_chunks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(lambda: file.read(BLOCK), b"")


def zip_chunks(
    members: Iterable[tuple[str, Chunks]], compression: int = zipfile.ZIP_DEFLATED
) -> Iterator[bytes]:
    """An archive with no dates in it, so that the same members give the same bytes."""
    sink = Sink()
    with zipfile.ZipFile(sink, "w") as archive:
        for name, chunks in members:
            entry = zipfile.ZipInfo(name)
            entry.compress_type, entry.external_attr = compression, 0o100644 << 16
            with archive.open(entry, "w", force_zip64=True) as member:
                for chunk in chunks:
                    member.write(chunk)
                    yield from sink.drain()
    yield from sink.drain()
