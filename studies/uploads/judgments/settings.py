"""The settings of a round that several files share: what each file needs, joined."""

from collections.abc import Collection, Iterable
from functools import reduce
from typing import Any

from studies.errors import Refusal
from studies.judgments import Judgments
from studies.kinds.adoption import labels_among
from studies.tables import listing

Settings = dict[str, Any]

LABELS = ("labels", "options")
OPTIONS = (*LABELS, "targets")
WORDING = ("key", "text", "required", "allow_decline")


def needed_by(judgments: Judgments, adopted: Settings) -> Settings:
    """Without the labels that only fill a question up to two."""
    said = {*judgments.labels, *(judgments.layout.labels or ())}
    said.update(*judgments.questions.values(), *map(judgments.labels_in, judgments.sets))
    needs = _among(adopted, said)
    if "span_question" in needs:
        needs["span_question"] = _among(
            needs["span_question"], {span.answer for own in judgments.spans for span in own}
        )
    return needs


def as_needs(settings: Settings) -> Settings:
    """For a round whose upload kept no note of what it needed."""
    needs = {key: [one["key"] for one in settings[key]] for key in OPTIONS if key in settings}
    if "questions" in settings:
        needs["questions"] = list(map(as_needs, settings["questions"]))
    return {key: value for key, value in settings.items() if key != "flags"} | needs


def settings_for(current: Settings, needs: Iterable[Settings]) -> Settings:
    """What these files need and no more, in the wording that the round has now."""
    return _worded(current, reduce(_joined, needs))


def _among(settings: Settings, said: Collection[str]) -> Settings:
    kept = {key: [label for label in settings[key] if label in said] for key in LABELS if key in settings}
    further = {key: [_among(one, said) for one in settings[key]] for key in ("questions",) if key in settings}
    return settings | kept | further


def _joined(old: Settings, new: Settings) -> Settings:
    if old.get("type") != new.get("type"):
        return _of_one_type(old, new)
    both = new | old
    for key in old.keys() & new.keys():
        if key == "questions":
            by_key = {one["key"]: one for one in old[key]}
            for one in new[key]:
                by_key[one["key"]] = _joined(by_key[one["key"]], one) if one["key"] in by_key else one
            both[key] = list(by_key.values())
        elif key == "span_question":
            both[key] = _joined(old[key], new[key]) if old[key] and new[key] else old[key] or new[key]
        elif key == "options" and old.get("ordered"):
            both[key] = _longer_scale(old[key], new[key])
        elif key in OPTIONS:
            both[key] = list(dict.fromkeys(old[key] + new[key]))
        elif key.startswith("allow_") or key in ("min", "max", "tuple_size"):
            both[key] = (min if key == "min" else max)(old[key], new[key])
    return both


def _of_one_type(old: Settings, new: Settings) -> Settings:
    by_type = {old["type"]: old, new["type"]: new}
    for narrow, wide in (("scale", "number"), ("choice", "text")):
        if by_type.keys() == {narrow, wide}:
            return by_type[wide]
    for one, other in ((old, new), (new, old)):
        if one.get("options") == []:
            return other
    raise Refusal(
        f"The round's question “{old['key']}” is a {old['type']}, and in this file it is a {new['type']}. "
        "If a value means no answer, add it to the values that do."
    )


def _longer_scale(old: list[str], new: list[str]) -> list[str]:
    shorter, longer = sorted((old, new), key=len)
    if [label for label in longer if label in shorter] != shorter:
        raise Refusal(f"The labels must keep the round's order: {listing(old)}.")
    return longer


def _worded(current: Settings, needed: Settings) -> Settings:
    if current.get("type") != needed.get("type"):
        current = {key: value for key, value in current.items() if key in WORDING}
    settings = current | {key: value for key, value in needed.items() if key not in ("text", "flags")}
    for key in needed.keys() & {*OPTIONS, "questions"}:
        known = {one["key"]: one for one in current.get(key, ())}
        if key == "questions":
            settings[key] = [_worded(known.get(one["key"], {}), one) for one in needed[key]]
        else:
            keys = labels_among(needed[key], needed[key]) if key in LABELS else needed[key]
            settings[key] = [known.get(one, one) for one in keys]
    if "targets" in needed:
        carried = needed.get("span_question")
        settings["span_question"] = carried and _worded(current.get("span_question") or {}, carried)
    return {key: needed[key] for key in ("text",) if key in needed} | settings
