"""Single judgments of texts, and what they add up to for each text."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from classifiers.estimators.examples import (
    AGREEMENT,
    PASS,
    Examples,
    judgment_examples,
    label_examples,
    require,
)
from classifiers.estimators.models.targets import target_of
from classifiers.estimators.recipe import Rows

ALIKE = 0.3
"""About how two judgments of one text correlate, beyond what a model can tell from it."""
NO_TEXTS = (
    "A release's files hold no text for an item without gold, such as a tie. On the command line, --items names a "
    "file with all texts."
)


def judged_examples(rows: Rows, label: str) -> Examples:
    """A row for each judgment, with or without its annotator. `pass` is no answer only beside agree and disagree."""
    if not rows or not {"item", "annotator"} <= rows[0].keys():
        found = label_examples(rows, label)
    else:
        votes = {row.get(label, "").strip().casefold() for row in rows} <= {*AGREEMENT, PASS, ""}
        found = judgment_examples(rows, label, ["text"], with_passes=not votes)
    if any("text" in row and not row["text"].strip() for row in rows):
        found.warnings.append(NO_TEXTS)
    if len({row["text"].strip() for row in found.rows}) < len(found):
        return found
    lone = "Each text has one judgment only, so the data shows no disagreement about any of them."
    return replace(found, warnings=[*found.warnings, lone])


def personal_examples(rows: Rows, label: str) -> Examples:
    require(rows, ["item", "annotator"])
    return judged_examples(rows, label)


def numbered(keys: Iterable[object]) -> np.ndarray:
    """Equal keys get one number, counting up in the order in which they first occur."""
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=int)


def sums_by(numbers: np.ndarray, values: np.ndarray) -> np.ndarray:
    return np.column_stack([np.bincount(numbers, column) for column in values.T])


class JudgedTexts:
    """`rows`, `counts`, `shares` and `weights` are by text. `of` and `truth` are by judgment."""

    def __init__(self, rows: Rows, codes: np.ndarray, inputs: list[str]) -> None:
        self.of = numbered((target_of(row), *(row[name].strip() for name in inputs)) for row in rows)
        self.rows = [rows[index] for index in np.unique(self.of, return_index=True)[1]]
        self.truth = np.eye(codes.max() + 1)[codes]
        self.counts = sums_by(self.of, self.truth)
        sizes = self.counts.sum(axis=1)
        self.shares = self.counts / sizes[:, None]
        self.weights = sizes / (1 + ALIKE * (sizes - 1))
        """How many independent judgments a text's are worth (Kish's design effect)."""
