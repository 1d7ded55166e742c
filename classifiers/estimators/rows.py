"""What rows of strings mean: numbers as people write them, the labels favor and against, and threads."""

import math
import re
from collections.abc import Mapping, Sequence

from classifiers.estimators.recipe import Row, Rows

# With a point or a comma. `1,234` could be either a fraction or a thousand.
NUMBER = re.compile(r"(?![+-]?[1-9]\d{0,2},\d{3}$)[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d{1,2})?")
POLAR = [("favor", "against"), ("favour", "against")]
THREAD_DEPTH = 3


def number_in(cell: str) -> float | None:
    cell = cell.strip().replace("−", "-")
    value = float(cell.replace(",", ".")) if NUMBER.fullmatch(cell) else math.inf
    return value if math.isfinite(value) else None


def polar_labels(labels: Sequence[str]) -> list[int]:
    """The places of favor and against, in any letter case, if both are there."""
    folded = [label.casefold() for label in labels]
    return next(([folded.index(label) for label in pair] for pair in POLAR if set(pair) <= set(folded)), [])


def with_threads(rows: Rows, others: Rows = ()) -> Rows:
    """Rows that name a `parent` get `thread`: the texts of their nearest ancestors, here or in `others`."""
    if not rows or "thread" in rows[0] or not {"item", "parent", "text"} <= rows[0].keys():
        return rows
    by_item = {row["item"]: row for row in (*others, *rows) if row.get("item")}
    return [{**row, "thread": thread_of(row, by_item)} for row in rows]


def thread_of(row: Row, by_item: Mapping[str, Row]) -> str:
    texts: list[str] = []
    while len(texts) < THREAD_DEPTH and row.get("parent") in by_item:
        row = by_item[row["parent"]]
        texts.insert(0, row["text"])
    return "\n".join(texts)
