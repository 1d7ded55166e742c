"""Examples whose answer is a set of labels."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from classifiers.estimators.errors import BadExamples, quoted
from classifiers.estimators.examples import LONGEST_LABEL, Examples, filled_examples
from classifiers.estimators.recipe import Rows
from classifiers.estimators.set_cells import UNKNOWN, labels_in, listed, undecided_column, written

MOST_OPTIONS = 100


def set_examples(rows: Rows, label: str) -> Examples:
    """A cell is a JSON list, or one label. An empty list is an example, and an empty cell is not."""
    examples, beside = filled_examples(rows, label, ["text"]), undecided_column(label)
    spellings: dict[str, str] = {}
    y = []
    for index, row, cell in zip(examples.indices.tolist(), examples.rows, examples.y, strict=True):
        labels = [cell] if (several := listed(cell)) is None else several
        for one in labels:
            if len(one) > LONGEST_LABEL:
                raise BadExamples(f"the label {quoted([one])} is too long to be a label.", index)
            if (usual := spellings.setdefault(one.casefold(), one)) != one:
                raise BadExamples(f"the label {quoted([one])} is spelt '{usual}' elsewhere.", index)
        y.append(written(labels, listed(row.get(beside, "")) or ()))
    if len(spellings) > MOST_OPTIONS:
        raise BadExamples(
            f"'{label}' has {len(spellings):,} different labels, and a set takes at most {MOST_OPTIONS}. "
            "Name the column that holds the labels."
        )
    return replace(examples, y=np.array(y, dtype=str))


def label_counts(y: np.ndarray) -> Counter[str]:
    counts = Counter[str]()
    for cell, times in Counter(y.tolist()).items():
        counts.update(dict.fromkeys(labels_in(cell), times))
    return counts


def as_matrices(y: np.ndarray, options: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Examples × options: which are in the set, and which the example says anything of."""
    cells, cell_of = np.unique(y, return_inverse=True)
    lists: list[list[list[str]]] = [[*map(json.loads, cell.split(UNKNOWN)), []] for cell in cells.tolist()]
    ticked, unknown = (
        np.array([[option in own[side] for option in options] for own in lists], dtype=bool)[cell_of]
        for side in (0, 1)
    )
    return ticked, ~unknown


def check_sets(y: np.ndarray, least: int = 2) -> None:
    counts = label_counts(y)
    ticked, known = as_matrices(y, list(counts))
    if not ((ticked.sum(axis=0) >= least) & ((known & ~ticked).sum(axis=0) >= least)).any():
        found = ", ".join(f"{count:,} '{label}'" for label, count in counts.most_common(8)) or "no labels"
        raise BadExamples(
            f"Too few examples ({found} in {len(y):,}): at least one label needs {least} examples that have it, and "
            f"{least} that do not."
        )
