"""Cells that hold several labels."""

import json
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from typing import Any, Literal

from studies.judgments.cells import values
from studies.judgments.cells.reshaping import SET_MARK, as_cell

QUOTED = re.compile(r"""'([^']*)'|"([^"]*)"|(-?[\d.]+)""")
LIST = re.compile(rf"\[\s*(({QUOTED.pattern})\s*(,\s*|(?=\])))*+\]")
"""As Python and JSON write several labels."""
NOTHING = "[]"
MARKS = ";|,+/&\n"
MOST_EXAMINED = 5000
Split = Callable[[str], list[str]]


def as_answer(value: Any) -> str:
    """A JSON value as a cell. Several choices stay a list, since an option's name may hold any mark."""
    if isinstance(value, list) and len(value) > 1:
        return json.dumps(sorted(map(as_cell, value)), ensure_ascii=False)
    return as_cell(value)


def listed_in(cell: str) -> list[str] | None:
    """The labels of a cell that is written as a list."""
    if cell.startswith('["') and "\\" in cell:
        with suppress(ValueError, RecursionError):
            return list(map(as_cell, json.loads(cell)))
    return ["".join(match) for match in QUOTED.findall(cell)] if LIST.fullmatch(cell) else None


def in_order(labels: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(labels), key=lambda label: (values.label_key(label), label)))


def written(labels: Collection[str]) -> str:
    """A set as one label, which no other set shares."""
    return SET_MARK.join(f"({one})" if SET_MARK in one else one for one in labels) or NOTHING


def is_separator(mark: str, cells: Collection[str], split: Split) -> Literal["yes", "perhaps", "no"]:
    """A mark parts labels if the parts come in another order too, or also stand alone."""
    plain = [cell for cell in cells if not LIST.fullmatch(cell)]
    keys = set(map(values.label_key, plain))
    found = (tuple(filter(None, map(values.label_key, split(cell)))) for cell in plain if mark in cell)
    lists = {parts for parts in found if len(parts) > 1}
    if not lists or len(keys) > MOST_EXAMINED:
        return "no"
    reordered = max(Counter(map(frozenset, lists)).values()) > 1
    alone = [part in keys for parts in lists for part in parts]
    if reordered or (mark in ";|" and any(alone)) or (mark == "," and all(alone)):
        return "yes"
    return "perhaps" if mark in ";|" or (mark == "," and any(alone)) or all(alone) else "no"
