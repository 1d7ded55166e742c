"""Which labels mean favor and against."""

from collections.abc import Sequence

POLAR = [("favor", "against"), ("favour", "against")]


def polar_labels(labels: Sequence[str]) -> list[int]:
    """The places of favor and against, in any letter case, if both are there."""
    folded = [label.casefold() for label in labels]
    return next(([folded.index(label) for label in pair] for pair in POLAR if set(pair) <= set(folded)), [])
