"""A table that has been read, held by column."""

import re
from collections.abc import Iterator, Sequence

from studies.errors import Refusal

IGNORED_IN_NAMES = re.compile(r"[\s_\-\ufeff\u200b]+")


def column_key(name: str) -> str:
    """What is left of a column's name without letter case, spaces, underscores and hyphens."""
    return IGNORED_IN_NAMES.sub("", name).casefold()


def shorten(text: str, length: int = 40) -> str:
    """A text cut to the length that a message can bear."""
    return text if len(text) <= length else text[: length - 1] + "…"


def listing(names: Sequence[str], most: int = 20) -> str:
    shown = ", ".join(f"'{shorten(name)}'" for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


class Table:
    """Named columns of strings, all of one length.

    `warnings` tells the user what was assumed or left out: a skipped title, other sheets, a legacy encoding.
    """

    def __init__(
        self, name: str, cells: dict[str, list[str]], numbers: Sequence[int], unit: str = "row"
    ) -> None:
        self.name = name
        self.columns = list(cells)
        self.warnings: list[str] = []
        self._cells = cells
        self._numbers = numbers
        self._unit = unit
        self._by_key = {column_key(column): column for column in reversed(self.columns)}

    def __len__(self) -> int:
        return len(self._numbers)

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
        return self._cells[self.require(name)]

    def rows(self) -> Iterator[dict[str, str]]:
        for cells in zip(*self._cells.values(), strict=True):
            yield dict(zip(self.columns, cells, strict=True))

    def where(self, index: int) -> str:
        """The place of the row with this index (from 0), counted as the user sees it in the file."""
        return f"{self.name}, {self._unit} {self._numbers[index]}"
