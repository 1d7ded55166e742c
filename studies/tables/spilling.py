"""Columns that keep their long cells on disk, so that a table's memory does not grow with its texts."""

import marshal
import os
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple, overload

BLOCK_CELLS = 500
SHORT = 32
"""Cells with up to this many characters on average stay in memory, as ids, dates and labels do."""


class StoredBlock(NamedTuple):
    start: int
    size: int


class SpillFile:
    """It has no name, so nothing of it outlives its columns or their process."""

    def __init__(self, folder: Path) -> None:
        self._file = TemporaryFile(dir=folder)  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def column(self) -> "SpilledColumn":
        return SpilledColumn(self)

    def write(self, cells: list[str]) -> StoredBlock:
        return StoredBlock(self._file.seek(0, os.SEEK_END), self._file.write(marshal.dumps(cells)))

    def read(self, block: StoredBlock) -> list[str]:
        self._file.seek(block.start)
        return marshal.loads(self._file.read(block.size))


class SpilledColumn(Sequence[str]):
    """Quick to read in the order of its rows, and slow in any other."""

    def __init__(self, file: SpillFile) -> None:
        self.file = file
        self._blocks: list[list[str] | StoredBlock] = []
        self._rest: list[str] = []
        self._last: tuple[int, list[str]] = (-1, [])

    def append(self, cell: str) -> None:
        self._rest.append(cell)
        if len(self._rest) == BLOCK_CELLS:
            self._close_block()

    def extend(self, cells: Iterable[str]) -> None:
        more = iter(cells)
        while True:
            self._rest.extend(islice(more, BLOCK_CELLS - len(self._rest)))
            if len(self._rest) < BLOCK_CELLS:
                return
            self._close_block()

    def __len__(self) -> int:
        return len(self._blocks) * BLOCK_CELLS + len(self._rest)

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(map(self._block, range(len(self._blocks) + 1)))

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        rows = range(len(self))[index]
        if isinstance(rows, range):
            return [self[row] for row in rows]
        return self._block(rows // BLOCK_CELLS)[rows % BLOCK_CELLS]

    def _close_block(self) -> None:
        cells, self._rest = self._rest, []
        self._blocks.append(cells if sum(map(len, cells)) <= SHORT * len(cells) else self.file.write(cells))

    def _block(self, number: int) -> list[str]:
        block = self._blocks[number] if number < len(self._blocks) else self._rest
        if not isinstance(block, StoredBlock):
            return block
        if self._last[0] != number:
            self._last = number, self.file.read(block)
        return self._last[1]


GrowingColumn = list[str] | SpilledColumn
NewColumn = Callable[[], GrowingColumn]


def held_like(column: Sequence[str], cells: Iterable[str]) -> Sequence[str]:
    """A column of these cells, which is spilled if the other is."""
    new: GrowingColumn = column.file.column() if isinstance(column, SpilledColumn) else []
    new.extend(cells)
    return new
