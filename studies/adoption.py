"""What kinds use to take in judgments that were collected elsewhere."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from django.utils.text import slugify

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


def options_among(labels: Iterable[str], what: str = "labels") -> list[str]:
    """The labels in use, as the options of a question."""
    used = set(labels) - {""}
    if len(used) > MOST_OPTIONS:
        raise Refusal(
            f"There are {len(used):,} different {what}, such as {listing(sorted(used)[:3])}, and a round takes "
            f"{MOST_OPTIONS} at most. Is that the right column?"
        )
    return [label for label in USUAL_ORDER if label in used] + sorted(used.difference(USUAL_ORDER))


def labels_among(labels: Iterable[str]) -> list[str]:
    """`options_among`, filled up to the two that a question needs."""
    used = options_among(labels)
    if len(used) > 1:
        return used
    return list(USUAL_ORDER) if set(used) <= set(USUAL_ORDER) else [*used, f"not {used[0]}"]


def with_further_questions(
    judgments: Judgments, key: str, answers: Sequence[Any]
) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """The file's further questions, and the values: each answer under `key`, with those to the further questions."""
    if not judgments.questions:
        shared = {answer: {key: answer} for answer in set(answers)}
        return [], list(map(shared.__getitem__, answers))
    questions: list[dict[str, Any]] = []
    values, taken = [{key: answer} for answer in answers], {key}
    for number, (name, cells) in enumerate(judgments.questions.items(), 2):
        own = slugify(name)[:40] or f"question-{number}"
        while own in taken:
            own += f"-{number}"
        taken.add(own)
        if len(set(cells)) > MOST_OPTIONS or max(map(len, cells)) > 200:
            form: dict[str, Any] = {"type": "text", "max_length": 20_000}
        else:
            form = {"type": "choice", "options": labels_among(cells)}
        questions.append({"key": own, "text": name[:1000], "required": False, **form})
        for value, cell in zip(values, cells, strict=True):
            if cell:
                value[own] = cell
    return questions, values


def without_further_questions(judgments: Judgments) -> list[str]:
    """The warning of a kind that has no place for them."""
    if not judgments.questions:
        return []
    return [f"This kind of round has no further questions. Left out: {listing(list(judgments.questions))}."]
