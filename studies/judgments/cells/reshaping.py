"""Other layouts become long tables whose rows still know where they stood in the user's file."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from studies.errors import Refusal
from studies.tables import FOUND, Framing, Table, limits

T = TypeVar("T")
SET_MARK = " + "
"""Between the labels of a set, where it is written as one label."""


class Reshaped(Table):
    def __init__(
        self, name: str, cells: dict[str, list[str]], place: Callable[[int], str], framing: Framing = FOUND
    ) -> None:
        super().__init__(name, cells, range(max(map(len, cells.values()), default=0)))
        self._place, self.framing = place, framing

    def where(self, index: int) -> str:
        return self._place(self.numbers[index])


def from_records(name: str, records: Sequence[dict[str, str]], places: Sequence[str]) -> Table:
    if not records:
        raise Refusal(f"{name} holds no judgments.")
    keys = dict.fromkeys(key for record in records for key in record)
    limits.check_shape(name, len(records), len(keys))
    return Reshaped(
        name, {key: [record.get(key, "") for record in records] for key in keys}, places.__getitem__
    )


def pick(values: Sequence[T], indices: Iterable[int]) -> list[T]:
    """The values at these places. Nothing stays nothing."""
    if indices == range(len(values)):
        return list(values)
    return list(map(values.__getitem__, indices)) if values else []


def as_cell(value: Any) -> str:
    """A JSON value as a label or id. Several choices become one label, whatever their order."""
    if isinstance(value, str) or value is None:
        return value or ""
    if isinstance(value, list):
        return SET_MARK.join(sorted(map(as_cell, value)))
    return json.dumps(value, ensure_ascii=False)


@contextmanager
def expecting(layout: str, where: str) -> Iterator[None]:
    """Around code that takes a foreign structure apart: a missing or mistyped part is the file's fault."""
    try:
        yield
    except KeyError as error:
        raise Refusal(f"{where} is not laid out as {layout}: {error} is missing.") from None
    except (AttributeError, IndexError, TypeError, ValueError, RecursionError):
        raise Refusal(f"{where} is not laid out as {layout}.") from None
