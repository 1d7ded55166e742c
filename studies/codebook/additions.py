"""What the document of a round that has opened may gain: labels, and optional questions."""

from collections.abc import Iterator
from typing import Any

from studies.codebook.versions import Amendment
from studies.documents.section import Path, Section, unsafe_edits
from studies.kinds import kinds
from studies.kinds.labels import LabelList, label_lists, questions_in
from studies.schema.study import RoundDocument

KEPT = (
    "A round that has opened keeps its labels, in their order and under their keys, since answers depend on them. "
    "Add labels here, and merge or retire them on the round's Codebook page."
)


def additions(before: RoundDocument, after: RoundDocument) -> list[Amendment]:
    kind = kinds()[before.kind]
    asked = {question.key for *_, question in questions_in(before.settings)}
    found = [
        Amendment(
            change="question_added", question=one.key, labels=[], into=None, names={"": one.present()["text"]}
        )
        for *_, one in questions_in(after.settings)
        if one.key not in asked
    ]
    old = label_lists(kind, before.settings)
    for key, labels in label_lists(kind, after.settings).items():
        new = {
            one.key: one.shown_name for one in labels.options if key in old and one.key not in old[key].keys
        }
        if new:
            found.append(Amendment(change="labels_added", question=key, labels=[*new], into=None, names=new))
    return found


def refused_edits(before: RoundDocument, after: RoundDocument, why: str) -> Iterator[tuple[Path, str]]:
    """The places where the new document would change what stored answers mean, each with its cause or else `why`."""
    if before.kind != after.kind:
        yield from ((path, why) for path in unsafe_edits(before, after))
        return
    kind = kinds()[before.kind]
    lists = [("settings", *one.path) for one in label_lists(kind, before.settings).values()]
    for path in unsafe_edits(
        before, after.model_copy(update={"settings": _without_additions(before, after)})
    ):
        yield path, KEPT if any(path[: len(start)] == start for start in lists) else why
    for path, cause in _unsound_additions(before, after):
        yield ("settings", *path), cause


def _without_additions(before: RoundDocument, after: RoundDocument) -> Section:
    """A list that has also lost an entry stays whole, so that a renamed key is refused in its own place."""
    kind, settings = kinds()[before.kind], after.settings
    added = {one["question"]: one["labels"] for one in additions(before, after)}

    def cut(old: list[Any], new: list[Any]) -> list[Any]:
        keys = {one.key for one in old}
        return [one for one in new if one.key in keys] if keys <= {one.key for one in new} else new

    def as_before(question: Any, old: Any) -> Any:
        # A new label may lead to an old question, since no stored answer has it.
        conditions = {
            key: [one for one in allowed if one not in added.get(key, ())]
            for key, allowed in question.show_if.items()
        }
        both = hasattr(old, "options") and hasattr(question, "options")
        options = {"options": cut(old.options, question.options)} if both else {}
        return question.model_copy(update={"show_if": conditions, **options})

    def cut_at(old: Any, new: Any, path: tuple[str, ...]) -> Any:
        if old is None or new is None:
            return new
        if not path:
            return cut(old, new)
        return new.model_copy(
            update={path[0]: cut_at(getattr(old, path[0]), getattr(new, path[0]), path[1:])}
        )

    for path in kind.label_fields.values():
        settings = cut_at(before.settings, settings, path)
    changed = {}
    for field in {field for field, *_ in questions_in(settings)}:
        old = {one.key: one for one in getattr(before.settings, field)}
        changed[field] = [
            as_before(one, old.get(one.key)) for one in cut([*old.values()], getattr(settings, field))
        ]
    return settings.model_copy(update=changed)


def _unsound_additions(before: RoundDocument, after: RoundDocument) -> Iterator[tuple[Path, str]]:
    kind = kinds()[before.kind]
    asked = {question.key for *_, question in questions_in(before.settings)}
    if not asked <= {question.key for *_, question in questions_in(after.settings)}:
        return
    main, now = (kind.variables(spec.settings)[0].key for spec in (before, after))
    for field, index, question in questions_in(after.settings):
        if question.key not in asked and question.required:
            cause = (
                f"Earlier answers lack “{question.wording}”, so it can be added only as an optional question."
            )
            yield (field, index, "required"), cause
        if question.key == now != main:
            cause = f"“{question.wording}” would take the place of “{main}” as the round's main question."
            yield (field, index), f"{cause} Put it further down, or add a new round."
    old = label_lists(kind, before.settings)
    for key, labels in label_lists(kind, after.settings).items():
        if key in old and getattr(labels.question, "equidistant", False) and _stretches(old[key], labels):
            cause = "These options are equally far apart, so one between them would change what earlier answers mean."
            yield labels.path, f"{cause} Add it at an end."


def _stretches(old: LabelList, new: LabelList) -> bool:
    places = [place for place, key in enumerate(new.keys) if key in old.keys]
    return bool(places) and places[-1] - places[0] >= len(places)
