"""Numbers as people write them in a table."""

import math
import re

# With a point or a comma. `1,234` could be either a fraction or a thousand.
NUMBER = re.compile(r"(?![+-]?[1-9]\d{0,2},\d{3}$)[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d{1,2})?")


def number_in(cell: str) -> float | None:
    cell = cell.strip().replace("−", "-")
    value = float(cell.replace(",", ".")) if NUMBER.fullmatch(cell) else math.inf
    return value if math.isfinite(value) else None
