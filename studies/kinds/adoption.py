"""What kinds use to take in judgments that were collected elsewhere."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from studies.errors import Refusal
from studies.judgments import Judgments
from studies.tables.table import listing

MOST_OPTIONS = 100
USUAL_ORDER = ("favor", "against", "none")
UNNAMED = "unnamed"
"""The participant who stands for all annotators of a file that names none. Reports do not count them as a person."""


class Adopted(NamedTuple):
    settings: dict[str, Any]
    values: list[dict[str, Any]]
    """One for each judgment, as the kind stores it. Equal values may be one object."""
    warnings: Sequence[str] = ()


def is_unnamed(name: str) -> bool:
    """A table of counts has `unnamed 1`, `unnamed 2` and so on, who are no more a person than `unnamed`."""
    return name == UNNAMED or (name.startswith(f"{UNNAMED} ") and name[len(UNNAMED) + 1 :].isdecimal())


def options_among(labels: Iterable[str], what: str = "labels") -> list[str]:
    """The labels in use, as the options of a question."""
    used = set(labels) - {""}
    if len(used) > MOST_OPTIONS:
        raise Refusal(
            f"There are {len(used):,} different {what}, such as {listing(sorted(used)[:3])}, and a round takes "
            f"{MOST_OPTIONS} at most. Is that the right column?"
        )
    return [label for label in USUAL_ORDER if label in used] + sorted(used.difference(USUAL_ORDER))


def labels_among(labels: Iterable[str], offered: Sequence[str] | None = None) -> list[str]:
    """Those on offer in their order, or else `options_among`, filled up to the two that a question needs."""
    used = options_among(offered or labels)
    if len(used) > 1:
        return list(dict.fromkeys(offered or used))
    return list(USUAL_ORDER) if set(used) <= set(USUAL_ORDER) else [*used, f"not {used[0]}"]


def without_further_questions(judgments: Judgments) -> list[str]:
    """The warning of a kind that has no place for them."""
    if not judgments.questions:
        return []
    return [f"This kind of round has no further questions. Left out: {listing(list(judgments.questions))}."]
