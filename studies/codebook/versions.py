"""Numbering a round's codebooks, and reading the earlier ones."""

from collections.abc import Sequence
from copy import copy
from typing import Literal

from django.utils import timezone
from typing_extensions import TypedDict

from studies.errors import Missing
from studies.kinds.labels import label_lists, questions_in
from studies.models import Round
from studies.schema.study import RoundDocument


class Amendment(TypedDict):
    """One difference between a codebook version and the one before it."""

    change: Literal["question_added", "labels_added", "merged", "retired", "restored"]
    question: str
    labels: list[str]
    into: str | None
    names: dict[str, str]
    """What people read for those labels at the time, and under the empty key for the question."""


def amendment_in_words(one: Amendment) -> str:
    labels, question = " and ".join(f"“{key}”" for key in one["labels"]), f"“{one['question']}”"
    were = "was" if len(one["labels"]) == 1 else "were"
    return {
        "question_added": f"the optional question {question} was added",
        "labels_added": f"{labels} {were} added to {question}",
        "merged": f"{labels} {were} merged into “{one['into']}” in {question}",
        "retired": f"{labels} {were} retired from {question}",
        "restored": f"{labels} {were} offered again in {question}",
    }[one["change"]]


def begin_version(round: Round, before: RoundDocument, amendments: Sequence[Amendment]) -> None:
    """The round has its new document, and is locked. The caller saves it."""
    ended = {"settings": before.settings.model_dump(mode="json")}
    round.codebooks.update_or_create(
        version=round.codebook_version, defaults=ended, create_defaults=ended | {"created": round.opened}
    )
    round.unoffered = _unoffered(round, before, amendments)
    round.codebook_version += 1
    round.codebooks.create(
        version=round.codebook_version,
        settings=round.spec.settings.model_dump(mode="json"),
        changes=list(amendments),
        created=timezone.now(),
    )


def _unoffered(
    round: Round, before: RoundDocument, amendments: Sequence[Amendment]
) -> dict[str, dict[str, list[int]]]:
    """A merged label counts as offered wherever one of its parts was."""
    last, known = round.codebook_version, round.unoffered or {}
    earlier, old = set(range(1, last + 1)), label_lists(round.kind, before.settings)
    parts = {(one["question"], one["into"]): one["labels"] for one in amendments if one["change"] == "merged"}
    asked = {question.key for *_, question in questions_in(before.settings)}
    found: dict[str, dict[str, set[int]]] = {
        question.key: {"": set(known.get(question.key, {}).get("", ())) if question.key in asked else earlier}
        for *_, question in questions_in(round.spec.settings)
    }
    for key, labels in label_lists(round.kind, round.spec.settings).items():
        lacked = {
            option.key: {*known.get(key, {}).get(option.key, ()), *[last] * option.retired}
            for option in (old[key].options if key in old else ())
        }
        for option in labels.options:
            sources = [option.key, *parts.get((key, option.key), ())]
            lacking = earlier.intersection(*(lacked[one] for one in sources if one in lacked))
            found.setdefault(key, {})[option.key] = lacking | {last + 1} if option.retired else lacking
    kept = {key: {name: sorted(one) for name, one in labels.items() if one} for key, labels in found.items()}
    return {key: labels for key, labels in kept.items() if labels}


def with_document(round: Round, spec: RoundDocument) -> Round:
    """A copy to read from, which must not be saved."""
    other = copy(round)
    other.document, other.spec = spec.model_dump(mode="json"), spec
    vars(other).pop("with_retired", None)
    return other


def as_of_version(round: Round, version: int) -> Round:
    """A copy with that version's labels, whose answers are those given under it, as they were given."""
    if not 1 <= version <= round.codebook_version:
        raise Missing(f"The round has no codebook version {version}. Its latest is {round.codebook_version}.")
    spec = round.spec
    if version < round.codebook_version:
        settings = round.kind.Settings.model_validate(round.codebooks.get(version=version).settings)
        spec = spec.model_copy(update={"settings": settings})
    then = with_document(round, spec)
    then.as_given = version
    then.unoffered = {
        key: {label: [version] for label in labels.retired}
        for key, labels in then.label_lists.items()
        if labels.retired
    }
    return then
