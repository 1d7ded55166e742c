"""A table of items, and what makes it acceptable."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from itertools import compress, islice
from pathlib import Path
from typing import Self

from studies.errors import Refusal
from studies.tables import FOUND, Framing, Table, listing, read_table, tally
from studies.tables.spilling import held_like

MAX_TEXT_LENGTH = 100_000
MAX_ID_LENGTH = 500

USUAL_COLUMNS = {
    "text": ("text", "text1", "tweet", "assertion"),
    "id": ("id", "item", "item_id"),
    "text2": ("text2",),
    "target": ("target",),
    "topic": ("topic",),
    "parent": ("parent", "parent_id"),
    "image": ("image",),
}
IMAGE_NAME = re.compile(r"\.(jpe?g|jfif|png|webp|gif|avif|bmp|tiff?|hei[cf])\Z", re.IGNORECASE)

Named = Mapping[str, Sequence[str]]
"""The column for each role that is not to be found by its usual name. No column switches the role off."""


class EmptyText(Refusal):
    def __init__(self, where: str, count: int) -> None:
        others = f", as in {count - 1:,} more row{'s' * (count > 2)}" if count > 1 else ""
        super().__init__(
            f"{where}: the text is empty{others}. Nothing was imported. Such rows can be skipped on request."
        )
        self.count = count


def read_item_table(
    path: Path, name: str, named: Named | None = None, framing: Framing = FOUND, *, spill: bool = False
) -> Table:
    chosen = [column for columns in (named or {}).values() for column in columns]
    expect = [*USUAL_COLUMNS["text"], *USUAL_COLUMNS["id"], *chosen]
    return read_table(path, name, expect=expect, framing=framing, spill=spill)


def item_mapping(table: Table, named: Named) -> dict[str, str]:
    """The column of each role that the table has one for."""
    if unknown := [role for role in named if role not in USUAL_COLUMNS]:
        raise Refusal(f"Items have no role {listing(unknown)}. Their roles are {', '.join(USUAL_COLUMNS)}.")
    if crowded := [role for role, columns in named.items() if len(columns) > 1]:
        raise Refusal(f"Name one column as {crowded[0]}, not {len(named[crowded[0]])}.")
    mapping = {role: table.require(columns[0]) for role, columns in named.items() if columns}
    for role, usual in USUAL_COLUMNS.items():
        if role not in named and (column := table.find(*usual)) and column not in mapping.values():
            mapping[role] = column
    if "image" in mapping and "image" not in named and not names_images(table.cells(mapping["image"])):
        del mapping["image"]
    return mapping


def is_image_name(cell: str) -> bool:
    return bool(IMAGE_NAME.search(cell.strip())) and "://" not in cell


def names_images(cells: Iterable[str]) -> bool:
    """A column of web addresses or descriptions is an ordinary one, whatever it is called."""
    filled = list(islice(filter(str.strip, cells), 1000))
    return 2 * sum(map(is_image_name, filled)) > len(filled)


class ItemFile:
    """`fields` holds the cells for each field of an `Item`, and `further` those of the other columns."""

    def __init__(
        self, table: Table, numbers: Iterable[int], named: Named | None = None, *, skip_empty: bool = False
    ) -> None:
        """Rows of a file with no ids are given the first of `numbers`."""
        self.warnings = list(table.warnings)
        self.mapping = item_mapping(table, named or {})
        if self.mapping.keys().isdisjoint(("text", "image")):
            table.require(*USUAL_COLUMNS["text"])
            raise Refusal(f"{table.name}: name the column that holds the texts.")
        first, *others = (self.mapping[role] for role in ("text", "image") if role in self.mapping)
        texts = table.cells(first)
        empty = (
            [] if all(map(str.strip, texts)) else [row for row, text in enumerate(texts) if not text.strip()]
        )
        for images in map(table.cells, others):
            empty = [row for row in empty if not images[row].strip()]
        if len(empty) == len(texts) > 0:
            raise Refusal(f"{table.where(0)}: the text is empty, as is all of the column '{first}'.")
        if empty and not skip_empty:
            raise EmptyText(table.where(empty[0]), len(empty))
        self.warnings += tally("Rows without a text were left out", empty, table.where)
        self.empty = len(empty)
        self.table = table = table.without([table.numbers[row] for row in empty])
        self.further = {
            name: table.cells(name) for name in table.columns if name not in self.mapping.values()
        }
        self.fields: dict[str, Sequence[str]] = {}
        for role, column in self.mapping.items():
            cells = table.cells(column)
            if "text" not in role:
                # One string for all cells that are equal, however long a target is.
                cells = list(map(cache(str.strip) if role in ("target", "topic") else str.strip, cells))
            self.fields["key" if role == "id" else role] = cells
        if "image" in self.mapping:
            texts = self.fields.get("text") or [""] * len(table)
            self.fields["text"] = held_like(texts, (text if text.strip() else "" for text in texts))
        if "id" not in self.mapping:
            self.fields["key"] = list(map(str, islice(numbers, len(table))))
        self._rows: Sequence[int] = range(len(table))
        self._check_rows()
        self._check_threads()

    @classmethod
    def read(cls, path: Path, name: str, numbers: Iterable[int], named: Named | None = None) -> Self:
        return cls(read_item_table(path, name, named), numbers, named)

    @property
    def ids(self) -> Sequence[str]:
        return self.fields["key"]

    def cells(self, column: str) -> list[str]:
        """A column as the file has it, for the items that are left."""
        return list(map(self.table.cells(column).__getitem__, self._rows))

    def keep(self, kept: Sequence[bool]) -> None:
        """Drop the items that are not marked."""
        self._rows = list(compress(self._rows, kept))
        for columns in (self.fields, self.further):
            for name, cells in columns.items():
                columns[name] = held_like(cells, compress(cells, kept))

    def outside_parents(self) -> list[str]:
        parents = set(self.fields.get("parent", ())) - {""}
        return list(parents.difference(self.ids))

    def check_against(self, taken_ids: Collection[str], known_parents: Collection[str]) -> None:
        """Refuse ids that the study has already, and warn of replies to items that it lacks."""
        for row, key in enumerate(self.ids if taken_ids else ()):
            if key in taken_ids:
                raise self._refusal(row, f"duplicate id “{key}”, which an earlier upload has used")
        if missing := sorted(set(self.outside_parents()).difference(known_parents)):
            self.warnings.append(
                f"{len(missing):,} parent ids, such as “{missing[0]}”, name no item. Their replies are shown alone."
            )

    def _check_rows(self) -> None:
        if not self.ids:
            raise Refusal(f"{self.table.name} has no items under its header.")
        first_row: dict[str, int] = {}
        seconds, repeats = self.fields.get("text2"), len(set(self.ids)) < len(self.ids)
        for row, (key, text) in enumerate(zip(self.ids, self.fields["text"], strict=True)):
            if not key or len(key) > MAX_ID_LENGTH:
                raise self._refusal(row, f"the id must have 1 to {MAX_ID_LENGTH} characters")
            if repeats and first_row.setdefault(key, row) != row:
                raise self._refusal(
                    row, f"duplicate id “{key}”, first used in {self.table.where(first_row[key])}"
                )
            if max(len(text), len(seconds[row]) if seconds else 0) > MAX_TEXT_LENGTH:
                raise self._refusal(row, f"the text is longer than {MAX_TEXT_LENGTH:,} characters")

    def _check_threads(self) -> None:
        parents = dict(zip(self.ids, self.fields.get("parent", ()), strict=False))
        reached_from: dict[str, int] = {}
        for row, key in enumerate(parents):
            while key in parents and key not in reached_from:
                reached_from[key] = row
                key = parents[key]
            if reached_from.get(key) == row:
                raise self._refusal(row, f"the chain of parents runs in a circle through “{key}”")

    def _refusal(self, row: int, cause: str) -> Refusal:
        return Refusal(f"{self.table.where(self._rows[row])}: {cause}. Nothing was imported.")


SPLIT_COLUMNS = ("split", "partition", "subset", "set")
SPELLINGS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("validation", "valid", "val", "dev", "development"), "validation"),
    **dict.fromkeys(("test", "testing"), "test"),
}


def split_named(cell: str | None) -> str | None:
    return SPELLINGS.get((cell or "").strip().casefold())
