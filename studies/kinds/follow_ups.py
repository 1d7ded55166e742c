"""Questions that are shown only after certain answers to earlier ones."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from studies.documents.section import Misfit, suggestion
from studies.kinds.shapes import Variable

ShownIf = Mapping[str, Collection[str]]


def is_shown(shown_if: ShownIf, answers: Mapping[str, Any]) -> bool:
    """Whether every question that is named got one of its values. Of a set, any ticked option counts."""
    return all(is_among(answers.get(key), allowed) for key, allowed in shown_if.items())


def is_among(given: Any, allowed: Collection[str]) -> bool:
    if isinstance(given, list | tuple):
        return any(one in allowed for one in given)
    return given is not None and str(given) in allowed


def without_hidden(variables: Sequence[Variable], value: Mapping[str, Any]) -> dict[str, Any]:
    """The value without answers to questions that it hides, or that those would have led to."""
    kept = dict(value)
    for variable in variables:
        if not is_shown(variable.shown_if, kept):
            kept.pop(variable.key, None)
    return kept


def prerequisites(variables: Sequence[Variable], key: str) -> list[tuple[str, Collection[str]]]:
    """All that must be answered for this question to be shown: its own conditions, and those that lead to them."""
    wanted, found = {key}, list[tuple[str, Collection[str]]]()
    for variable in reversed(variables):
        if variable.key in wanted:
            wanted |= variable.shown_if.keys()
            found += variable.shown_if.items()
    return found


def condition_in_words(shown_if: ShownIf) -> str:
    return " and ".join(
        f"“{key}” is {' or '.join(f'“{value}”' for value in allowed)}" for key, allowed in shown_if.items()
    )


def require_sound_conditions(variables: Sequence[Variable], first: Sequence[Variable] = ()) -> None:
    """For a validator of the list of questions. `first` are those that the kind asks before them."""
    every = [*first, *variables]
    by_key = {variable.key: variable for variable in every}
    for index, variable in enumerate(variables):
        earlier = [one.key for one in every[: len(first) + index]]
        for key, allowed in variable.shown_if.items():
            fault = _misplaced(variable.key, key, earlier, by_key) or _unknown_value(by_key[key], allowed)
            if fault:
                raise Misfit(fault, index, "show_if")
        if fault := _contradiction(every, variable.key):
            raise Misfit(fault, index, "show_if")


def _misplaced(own: str, key: str, earlier: Sequence[str], by_key: Mapping[str, Variable]) -> str:
    if key in earlier:
        return ""
    if key not in by_key:
        return f"“{own}” depends on “{key}”, which is no question here. {suggestion(key, earlier)}"
    if key == own:
        return f"“{own}” depends on itself, which is circular. It can depend only on an earlier question."
    reached = [key]
    for one in reached:
        reached += [named for named in by_key[one].shown_if if named in by_key and named not in reached]
    if own in reached:
        return f"“{own}” and “{key}” depend on each other, which is circular. Neither could be shown."
    return f"“{own}” depends on “{key}”, which is a later question. Put “{key}” first."


def _unknown_value(asked: Variable, allowed: Collection[str]) -> str:
    if not asked.values:
        return f"Nothing can depend on “{asked.key}”, whose answer is typed in. Name a choice or a scale."
    if not allowed:
        return f"Choose at least one answer to “{asked.key}” after which this question is shown."
    for value in allowed:
        if value not in asked.values:
            return f"“{value}” is no answer to “{asked.key}”. {suggestion(value, asked.values)}"
    return ""


def _contradiction(variables: Sequence[Variable], own: str) -> str:
    left = {one.key: set(one.values) for one in variables if not one.shape.traits.is_set}
    for key, allowed in prerequisites(variables, own):
        if key in left:
            left[key] &= set(allowed)
            if not left[key]:
                return f"“{own}” could never be shown, since no answer to “{key}” meets all that leads to it."
    return ""
