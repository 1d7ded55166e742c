"""One person's judgment of one item, as a tool has exported it."""

import ast
import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from studies.judgments.cells.offsets import Unit, code_points, locate, tagged
from studies.judgments.columns import usual_name
from studies.judgments.result import Span
from studies.tables import Table

LONGEST_LITERAL = 100_000


@dataclass(slots=True)
class Entry:
    where: str
    item: str
    annotator: str
    # What the file says about the item, such as its `text`.
    about: dict[str, str] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)
    spans: list[Span] = field(default_factory=list)
    time: str = ""
    # What it says about the annotator.
    person: dict[str, str] = field(default_factory=dict)
    # Its file, among several.
    source: str = ""

    def mark(self, start: int, end: int, tag: str, unit: Unit = code_points) -> None:
        """Add a span that comes without its quote."""
        self.spans.append(tagged(locate(self.where, self.about.get("text", ""), start, end, None, unit), tag))


def from_each(tables: list[Table], read: Callable[[Table], Iterable[Entry]]) -> Iterator[Entry]:
    for table in tables:
        source = table.framing.sheet or str(PurePosixPath(table.name).with_suffix(""))
        for entry in read(table):
            entry.source = source
            yield entry


def unpacked(cell: str) -> Any:
    """A list or an object in a cell, as JSON or as a data frame has written it into a CSV file."""
    try:
        return json.loads(cell or "null")
    except ValueError:
        if len(cell) > LONGEST_LITERAL:
            raise
    try:
        # NumPy writes no commas, and Python would join the strings.
        return ast.literal_eval(re.sub(r"""(?<=[^,:\[{\s]['"])\s+(?=['"])""", ", ", cell))
    except (SyntaxError, MemoryError):
        raise ValueError(cell) from None


def with_text(about: dict[str, str], fallback: str = "") -> dict[str, str]:
    """The field with a usual name for it, or else `fallback`, goes by the name `text`."""
    found = usual_name(about, "text") or fallback
    return {"text" if key == found else key: value for key, value in about.items()}


def longest(table: Table, columns: Iterable[str]) -> str:
    """The column with the most words, which a tool's user may have called anything."""
    words = {
        name: sum(cell.count(" ") for cell in table.column(name) if cell[:1] not in "[{") for name in columns
    }
    return max(filter(words.get, words), key=words.__getitem__, default="")
