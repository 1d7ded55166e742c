"""Going through the items that a labeller has no label for, a few thousand at a time."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from agreement.models import LabelBlock, Labeller
from classifiers.estimators.errors import rows_have
from studies.jobs import Progress

BLOCKS = 5
MOST_WARNINGS = 10
COUNTED = re.compile(r"([\d,]+) rows? ha(?:s|ve)( .*)", re.DOTALL)


class Window:
    """A range of positions, and those in it that have their label."""

    def __init__(self, labeller: Labeller, first: int) -> None:
        self.start = first * LabelBlock.SIZE
        self.stop = min(self.start + BLOCKS * LabelBlock.SIZE, labeller.study.item_count)
        blocks = labeller.blocks.filter(number__range=(first, first + BLOCKS - 1)).values_list(
            "number", "values"
        )
        self.labelled = {
            position
            for number, values in blocks
            for position, value in enumerate(values, number * LabelBlock.SIZE)
            if value is not None
        }


def open_windows(labeller: Labeller, progress: Progress) -> Iterator[Window]:
    """Those with a gap. So a job carries on where another ended, and takes in items and texts that came later."""
    size = labeller.study.item_count
    for first in range(0, -(-size // LabelBlock.SIZE), BLOCKS):
        window = Window(labeller, first)
        progress(window.start / size)
        if len(window.labelled) < window.stop - window.start:
            yield window


class WarningSums:
    """An estimator's warnings on each batch, as if it had got all rows at once."""

    def __init__(self) -> None:
        self.counts = Counter[str]()

    def add(self, warnings: Iterable[str]) -> None:
        for warning in warnings:
            match = COUNTED.fullmatch(warning)
            words, count = (match[2], int(match[1].replace(",", ""))) if match else (warning, 0)
            if words in self.counts or len(self.counts) < MOST_WARNINGS:
                self.counts[words] += count

    def __iter__(self) -> Iterator[str]:
        return (rows_have(count) + words if count else words for words, count in self.counts.items())
