"""A table that has been read, held by column."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import compress
from typing import Self, TypeVar

from studies.errors import Refusal
from studies.tables.spilling import held_like

K = TypeVar("K")
T = TypeVar("T")
IGNORED_IN_NAMES = re.compile(r"[\s_\-\ufeff\u200b]+")


@dataclass(frozen=True)
class Framing:
    """Where in a file its table stands. What is None is found from the file.

    Rows are numbered as a spreadsheet numbers them.
    """

    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    header: int | None = None
    """The row that names the columns, or 0 if none does."""
    header_rows: int = 1
    skip_rows: tuple[int, ...] = ()


FOUND = Framing()


def column_key(name: str) -> str:
    """What is left of a column's name without letter case, spaces, underscores and hyphens."""
    return IGNORED_IN_NAMES.sub("", name).casefold()


def shorten(text: str, length: int = 40) -> str:
    """A text cut to the length that a message can bear."""
    return text if len(text) <= length else text[: length - 1] + "…"


def listing(names: Sequence[str], most: int = 20) -> str:
    shown = ", ".join(f"'{shorten(name)}'" for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def tally(what: str, places: Sequence[T], where: Callable[[T], str] = str) -> list[str]:
    """A warning of what happened at these places, with their number and the first. Without any there is none."""
    first = "first at " if len(places) > 1 else ""
    return [f"{what}: {len(places):,} ({first}{where(places[0])})."] if places else []


def grouped(keys: Iterable[K], values: Iterable[T]) -> dict[K, list[T]]:
    """The values of each key, from two columns."""
    groups = defaultdict(list)
    for key, value in zip(keys, values, strict=True):
        groups[key].append(value)
    return groups


class Table:
    """Named columns of strings, all of one length.

    `warnings` tells the user what was assumed or left out: a skipped title, other sheets, a legacy encoding.
    """

    def __init__(
        self, name: str, cells: Mapping[str, Sequence[str]], numbers: Sequence[int], unit: str = "row"
    ) -> None:
        self.name = name
        self.columns = list(cells)
        self.warnings: list[str] = []
        self.framing = Framing()
        """Where the table was found."""
        self.sheets: list[str] = []
        """All of its workbook's that hold something."""
        self.accented: list[str] = []
        """Words that show whether the encoding is right."""
        self.numbers = numbers
        """Each row's number in the file."""
        self._cells = dict(cells)
        self._distinct: dict[str, set[str]] = {}
        self._unit = unit
        self._by_key = {column_key(column): column for column in reversed(self.columns)}

    def __len__(self) -> int:
        return len(self.numbers)

    def find(self, *names: str) -> str | None:
        """The first of these columns that exists, as the file spells it."""
        for name in names:
            if name in self._cells:
                return name
            if found := self._by_key.get(column_key(name)):
                return found
        return None

    def require(self, *names: str) -> str:
        found = self.find(*names)
        if found is None:
            others = f" (or {listing(names[1:])})" if names[1:] else ""
            raise Refusal(
                f"{self.name} needs a column '{names[0]}'{others}. Its columns are {listing(self.columns)}."
            )
        return found

    def column(self, name: str) -> list[str]:
        """The cells of a column. The list is the table's own: copy it before changing it."""
        cells = self.cells(name)
        return cells if isinstance(cells, list) else list(cells)

    def cells(self, name: str) -> Sequence[str]:
        """As `column`, but one that was spilled stays on disk."""
        return self._cells[self.require(name)]

    def distinct(self, name: str) -> set[str]:
        """The different cells of a column."""
        if name not in self._distinct:
            self._distinct[name] = set(self.column(name))
        return self._distinct[name]

    def rows(self) -> Iterator[dict[str, str]]:
        for cells in zip(*self._cells.values(), strict=True):
            yield dict(zip(self.columns, cells, strict=True))

    def where(self, index: int) -> str:
        """The place of the row with this index (from 0), counted as the user sees it in the file."""
        return f"{self.name}, {self._unit} {self.numbers[index]}"

    def without(self, numbers: Collection[int]) -> Self:
        """The table less the rows with these numbers."""
        if not numbers:
            return self
        left_out = set(numbers)
        kept = [number not in left_out for number in self.numbers]
        table = copy(self)
        table._distinct = {}
        table.numbers = list(compress(self.numbers, kept))
        table._cells = {name: held_like(cells, compress(cells, kept)) for name, cells in self._cells.items()}
        return table

    def replacing(self, cells: dict[str, list[str]]) -> Self:
        """The table with other cells in some of its columns."""
        table = copy(self)
        table._cells, table._distinct = self._cells | cells, {}
        return table
