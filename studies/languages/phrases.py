"""The strings in English, each under its name, and messages that can be translated once their reader is known."""

import json
import re
from collections.abc import Callable, Mapping
from functools import cache
from importlib.resources import files
from typing import Self

Forms = str | dict[str, str]
"""A string, or its plural forms by their CLDR names: `one`, `few`, `other` and so on."""

LOCALE = files("frontend") / "locale"
SOURCE = (LOCALE / "english.json").read_bytes()
SERVER_GROUP = "From the server"
PLACEHOLDER = re.compile(r"\{(\w+)\}")


@cache
def groups() -> dict[str, dict[str, Forms]]:
    return json.loads(SOURCE)


@cache
def english() -> dict[str, Forms]:
    return {name: forms for group in groups().values() for name, forms in group.items()}


def placeholders(forms: Forms) -> set[str]:
    return set(PLACEHOLDER.findall(forms if isinstance(forms, str) else forms["other"]))


def form_of(forms: Forms, category: str) -> str:
    return forms if isinstance(forms, str) else forms.get(category, forms["other"])


def filled(text: str, values: Mapping[str, object], show: Callable[[str, object], str]) -> str:
    """Unlike `str.format`, this gives a researcher's rewording no way into the values' attributes."""
    return PLACEHOLDER.sub(
        lambda slot: show(slot[1], values[slot[1]]) if slot[1] in values else slot[0], text
    )


class Phrase(str):
    """English text that remembers its name and values. Researchers, logs and jobs take it as it is."""

    name: str
    values: Mapping[str, object]

    @classmethod
    def of(cls, text: str, name: str, /, **values: object) -> Self:
        """For a message whose English may say more, for programmers, than the named string tells participants."""
        made = cls(text)
        made.name, made.values = name, values
        return made


def phrase(name: str, /, **values: object) -> Phrase:
    text = form_of(english()[name], "one" if values.get("count") == 1 else "other")
    return Phrase.of(filled(text, values, _in_english), name, **values)


def _in_english(name: str, value: object) -> str:
    return format(value, "," if name == "count" else ".15g" if isinstance(value, float) else "")
