"""A set of labels as one string, a JSON list, so that it fits where a label does. This needs no NumPy."""

import json
from collections.abc import Iterable
from contextlib import suppress

UNKNOWN = "\n"
"""In an example's string, it comes before a second list: the options of which the example says nothing."""


def written(labels: Iterable[str], unknown: Iterable[str] = ()) -> str:
    parts = [sorted(set(labels)), sorted(set(unknown).difference(labels))]
    return UNKNOWN.join(json.dumps(part, ensure_ascii=False) for part in parts[: 1 + bool(parts[1])])


def labels_in(cell: str) -> list[str]:
    return json.loads(cell.partition(UNKNOWN)[0])


def listed(cell: str) -> list[str] | None:
    """The labels of a cell that holds a JSON list of texts."""
    with suppress(ValueError, RecursionError):
        if cell.startswith("[") and all(isinstance(one, str) for one in json.loads(cell)):
            return [label for one in json.loads(cell) if (label := one.strip())]
    return None


def undecided_column(label: str) -> str:
    """As in a release, where `frames.undecided` stands beside `frames.labels`."""
    return "undecided" if label in ("label", "labels") else f"{label.removesuffix('.labels')}.undecided"
