"""What the cells of a table mean: numbers as people write them, and the labels favor and against."""

import math
import re
from collections.abc import Sequence

# With a point or a comma. `1,234` could be either a fraction or a thousand.
NUMBER = re.compile(r"(?![+-]?[1-9]\d{0,2},\d{3}$)[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d{1,2})?")


def number_in(cell: str) -> float | None:
    cell = cell.strip().replace("−", "-")
    value = float(cell.replace(",", ".")) if NUMBER.fullmatch(cell) else math.inf
    return value if math.isfinite(value) else None


POLAR = [("favor", "against"), ("favour", "against")]


def polar_labels(labels: Sequence[str]) -> list[int]:
    """The places of favor and against, in any letter case, if both are there."""
    folded = [label.casefold() for label in labels]
    return next(([folded.index(label) for label in pair] for pair in POLAR if set(pair) <= set(folded)), [])
