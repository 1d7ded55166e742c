from collections.abc import Iterator
from itertools import islice
from typing import TypeVar

BATCH = 2000
Element = TypeVar("Element")


def batches(elements: Iterator[Element], size: int = BATCH) -> Iterator[list[Element]]:
    while batch := list(islice(elements, size)):
        yield batch
