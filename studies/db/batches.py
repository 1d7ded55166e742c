from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

BATCH = 2000
Element = TypeVar("Element")


def batches(elements: Iterable[Element], size: int = BATCH) -> Iterator[list[Element]]:
    rest = iter(elements)
    while batch := list(islice(rest, size)):
        yield batch
