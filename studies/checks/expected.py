"""How a document writes an expected answer, and whether an answer meets it."""

from collections.abc import Mapping, Sequence
from typing import Any

from studies.errors import Refusal
from studies.kinds import Value, Variable
from studies.kinds.follow_ups import condition_in_words, is_among, prerequisites

Expected = dict[str, list[Any]]
"""For each key of the answer that counts, the values that are right."""
WORDS = "words"
"""Typed words are expected as `{"words": "blue"}`, since they are compared more leniently than keys."""


def alternatives(variables: Sequence[Variable], written: Mapping[str, Any]) -> Expected:
    """A list allows any of its values. But where the answer is a set, a list of keys is one answer.

    There, `[cost, safety]` means just these two, and `[[cost], [cost, safety]]` either set.
    """
    sets = {one.key for one in variables if one.shape.traits.is_set}
    found: Expected = {}
    for key, value in written.items():
        found[key] = value if isinstance(value, list) else [value]
        if key in sets and any(one is None or isinstance(one, list) for one in found[key]):
            found[key] = [one if one is None or isinstance(one, list) else [one] for one in found[key]]
        elif key in sets:
            found[key] = [found[key]]
    return found


def require_shown(variables: Sequence[Variable], expected: Expected) -> None:
    """Nobody may fail on a question that a right answer kept from them."""
    for key in expected:
        for earlier, allowed in prerequisites(variables, key):
            if not all(is_among(right, allowed) for right in expected.get(earlier, ())):
                raise Refusal(
                    f"“{key}” cannot be expected, because an expected answer to “{earlier}” hides it. "
                    f"It is asked only if {condition_in_words({earlier: allowed})}."
                )


def meets(expected: Mapping[str, Sequence[Any]], value: Value | None) -> bool:
    return value is not None and not missed(expected, value)


def missed(expected: Mapping[str, Sequence[Any]], value: Value) -> list[str]:
    """The keys of the answer that are wrong."""
    return [key for key, allowed in expected.items() if not is_right(value.get(key), allowed)]


def is_right(given: Any, allowed: Sequence[Any]) -> bool:
    return any(_same(given, right) for right in allowed)


def as_given(right: Any) -> Any:
    """An expected value as someone would give it."""
    return right[WORDS] if _is_typed(right) else right


def _same(given: Any, right: Any) -> bool:
    if _is_typed(right):
        return isinstance(given, str) and _plain(given) == _plain(right[WORDS])
    if isinstance(given, list) and isinstance(right, list) and all(isinstance(one, str) for one in right):
        # The options may have been put in another order since the check was made.
        return sorted(map(str, given)) == sorted(right)
    return bool(given == right)


def _is_typed(right: Any) -> bool:
    return isinstance(right, dict) and right.keys() == {WORDS}


def _plain(words: str) -> str:
    return " ".join(words.casefold().split()).strip(" .!\"'“”„«»‘’")
