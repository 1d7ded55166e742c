"""One item's label, and how it lies in a block."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from agreement.models import LabelBlock

Predicted = str | float | list[str]
"""An option's key, a score on a scale, or the keys ticked in a question of the type `multiple`."""
DIGITS = 4


class ItemLabel(NamedTuple):
    position: int
    """The item's."""
    value: Predicted
    confidence: float | None = None
    """From 0 to 1."""
    learned: bool = False
    """The model has learned from people's answers, so `value` must not be held against them."""
    cross_fitted: Predicted | None = None
    """If it `learned`: the value from a model that has not seen this text. Any item may have one."""
    cross_fitted_confidence: float | None = None

    @property
    def fair(self) -> tuple[Predicted | None, float | None]:
        """The value and confidence by which the model may be judged. Without a fold, a learned item has none."""
        if self.learned:
            return self.cross_fitted, self.cross_fitted_confidence
        return self.value, self.confidence


def unpack(block: LabelBlock) -> Iterator[ItemLabel]:
    start, folds = block.number * LabelBlock.SIZE, {place: rest for place, *rest in block.learned}
    for place, (value, confidence) in enumerate(zip(block.values, block.confidences, strict=True)):
        if value is not None:
            yield ItemLabel(start + place, value, confidence, place in folds, *folds.get(place, ()))


def pack(block: LabelBlock, labels: Iterable[ItemLabel]) -> None:
    """Make these the block's only labels."""
    by_place = {label.position % LabelBlock.SIZE: label for label in labels}
    row = [by_place.get(place) for place in range(max(by_place, default=-1) + 1)]
    block.values = [label and label.value for label in row]
    block.confidences = [label and _short(label.confidence) for label in row]
    block.learned = [
        [place, label.cross_fitted, _short(label.cross_fitted_confidence)]
        for place, label in enumerate(row)
        if label and label.learned
    ]


def _short(confidence: float | None) -> float | None:
    return None if confidence is None else round(float(confidence), DIGITS)
