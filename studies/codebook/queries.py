"""A round's codebook and its versions."""

from datetime import datetime
from typing import Any

from typing_extensions import TypedDict

from studies.codebook.versions import Amendment, amendment_in_words
from studies.kinds import Shape, Variable
from studies.models import Round


class CodebookLabel(TypedDict):
    key: str
    name: str
    description: str
    retired: bool
    since: int
    """The first version that offered it, or one of the labels that it was merged from."""


class CodebookQuestion(TypedDict):
    key: str
    title: str
    labels: list[CodebookLabel]


class CodebookVersion(TypedDict):
    version: int
    created: datetime | None
    changes: list[Amendment]
    summary: str


class RoundCodebook(TypedDict):
    version: int
    questions: list[CodebookQuestion]
    """Those that have labels."""
    versions: list[CodebookVersion]


def codebook_of(round: Round) -> RoundCodebook:
    unoffered = round.unoffered or {}
    since = {key: Variable(key, Shape.LABELS).without_versions(its).since for key, its in unoffered.items()}
    questions = [
        CodebookQuestion(
            key=key,
            title=labels.title,
            labels=[
                CodebookLabel(
                    key=one.key,
                    name=one.shown_name,
                    description=one.description,
                    retired=one.retired,
                    since=since.get(key, {}).get(one.key, 1),
                )
                for one in labels.options
            ],
        )
        for key, labels in round.label_lists.items()
        if labels.options
    ]
    return RoundCodebook(version=round.codebook_version, questions=questions, versions=versions_of(round))


def versions_of(round: Round) -> list[CodebookVersion]:
    """The oldest first, and none that is newer than this copy of the round."""
    stored = round.codebooks.filter(version__lte=round.codebook_version).values_list(
        "version", "created", "changes"
    )
    return [
        CodebookVersion(version=version, created=created, changes=changes, summary=_summary(changes))
        for version, created, changes in (list[tuple[int, Any, Any]](stored) or [(1, round.opened, [])])
    ]


def _summary(changes: list[Amendment]) -> str:
    words = "; ".join(map(amendment_in_words, changes)) or "the codebook that the round opened with"
    return f"{words[0].upper()}{words[1:]}."
