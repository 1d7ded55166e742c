"""What is estimated of one question, and an answer or a prediction as a row of numbers."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from agreement.stats.arrays import Array

MOST_POINTS = 11
"""A finer scale has a mean and no shares, as has one with points and no labels."""
TRIMMED = re.compile(r"^[\s\"'`*“”]+|[\s\"'`*“”.!]+$")
GAPS = re.compile(r"[\s_]+|(?<=\w)-(?=\w)")


def spelling(label: str) -> str:
    """What is left of a label without letter case, quotes, a full stop, and the way its words are joined."""
    key = GAPS.sub(" ", TRIMMED.sub("", unicodedata.normalize("NFKC", label))).casefold()
    return key if math.isnan(number := as_number(key)) else repr(number)


def as_number(value: Any) -> float:
    try:
        number = float(value.replace("−", "-") if isinstance(value, str) else value)
    except (TypeError, ValueError):
        return math.nan
    return number if abs(number) < 1e50 else math.nan


class Outcomes:
    """A column for each label's share, and on a scale a last one for the mean.

    `points` puts the labels on a scale. `names` are other words for them, which a model may use.
    """

    def __init__(
        self,
        labels: Sequence[str],
        points: Sequence[float] | None = None,
        names: Mapping[str, str] | None = None,
        multiple: bool = False,
    ) -> None:
        self.labels, self.multiple = list(labels), multiple
        self.points = None if points is None else np.array(points, dtype=float)
        self.shown = self.labels if points is None or len(labels) <= MOST_POINTS else []
        self.columns: list[str | None] = [*self.shown, *([] if points is None else [None])]
        """The labels, and None for the mean."""
        self._places = {label: place for place, label in enumerate(self.labels)}
        self._spellings: dict[str, int | None] = {}
        for words in ((names or {}).items(), zip(self.labels, self.labels, strict=True)):
            spelled = [(spelling(word), self._places[label]) for label, word in words]
            times = Counter(key for key, _ in spelled)
            # A spelling that two labels share names neither.
            self._spellings |= {key: place if times[key] == 1 else None for key, place in spelled}

    def limits(self, column: str | None) -> tuple[float, float]:
        return (
            (self.points.min(), self.points.max()) if column is None and self.points is not None else (0, 1)
        )

    def place_of(self, label: Any) -> int | None:
        text = str(label)
        return self._places[text] if text in self._places else self._spellings.get(spelling(text))

    def understood(self, value: Any) -> Any:
        """A label in people's spelling, a set as a tuple of those, or a scale's number. None if it is neither."""
        if value is None or isinstance(value, list | tuple) != self.multiple:
            return None
        places = [self.place_of(one) for one in (value if self.multiple else [value])]
        known = sorted({place for place in places if place is not None})
        if None in places:
            return None if self.points is None or math.isnan(number := as_number(value)) else number
        if self.multiple:
            return tuple(self.labels[place] for place in known)
        return self.labels[known[0]] if self.points is None else float(self.points[known[0]])

    def rows(self, values: Iterable[Any]) -> Array:
        """A row for each value, and NaN for one that is not understood. A score has its nearest point's label."""
        keys = [tuple(value) if isinstance(value, list) else value for value in values]
        distinct = {key: place for place, key in enumerate(dict.fromkeys(keys))}
        table = np.zeros((len(distinct), len(self.columns)))
        for row, value in zip(table, map(self.understood, distinct), strict=True):
            if value is None:
                row[:] = np.nan
            elif self.points is None:
                row[[self._places[label] for label in (value if self.multiple else [value])]] = 1
            else:
                row[np.abs(self.points - value).argmin() if self.shown else -1] = 1
                row[-1] = value
        return table[np.fromiter(map(distinct.__getitem__, keys), int, len(keys))]
