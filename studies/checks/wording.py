"""Reading an attention check as a participant does: is the button that it asks for there, and the right one?"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from studies.checks.answer_names import answer_name, worded_texts
from studies.checks.expected import alternatives
from studies.errors import Refusal
from studies.kinds import kinds
from studies.schema.arrangement import Check
from studies.schema.study import RoundDocument

ASKING = r"\b(?i:choose|select|pick|answer|click|press|tap|mark|wähle|wählen|klicken|tippen|antworten)\b"
ASKING_IN_OTHER_LANGUAGES = (
    r"(?i:\b(?:choisi(?:s|ssez)|sélectionnez|elija|elige|sele[cz]+ione|escolha|scelga|scegli|kies|vyberte|zvolte"
    r"|wybierz|wybrać|выберите|اختر|اختيار)\b|चुनें|选择|選択|選んで)"
)
QUOTED = re.compile(r'[“„"«»「]([^“”„"«»「」]{1,200})[”“"»«」]')
NAMED = re.compile(rf"{ASKING}(?: Sie)?(?: bitte)?(?: on| auf| the)? (\w+)")


class ExpectedPart(NamedTuple):
    """One part of a check's expected answer."""

    text: str
    """What people read about it."""
    right: list[str]
    """The words on the buttons that pass."""
    known: list[str]
    """Those on any of its buttons, and the stored keys, which people never see."""


def require_fair_checks(spec: RoundDocument) -> None:
    for index, problem in misleading_checks(spec).items():
        raise Refusal.at(f"checks.units[{index}].texts", problem)


def misleading_checks(spec: RoundDocument) -> dict[int, str]:
    """By their index, what is wrong with the attention checks that fail whoever does as they say.

    A text that names no button, such as a statement that nobody could agree with, is left to its author.
    """
    problems: dict[int, str] = {}
    for index, check in enumerate(spec.checks.units if spec.checks else ()):
        parts = list(_parts(spec, check)) if check.attention else []
        for part in parts:
            right = {name.casefold() for one in parts if one.text == part.text for name in one.right}
            asked = [words for words in _asked_for(part) if words.casefold() not in right]
            if asked and not any(_says(part.text, name) for name in part.right):
                problems.setdefault(
                    index,
                    f"Check {index + 1} asks people to choose “{asked[0]}”, but the button that passes it reads "
                    f"“{part.right[0]}”. Whoever does as it says would fail.",
                )
    return problems


def _parts(spec: RoundDocument, check: Check) -> Iterator[ExpectedPart]:
    kind, texts = kinds()[spec.kind], worded_texts(spec, check)
    questions = {one.key: one for one in kind.variables(spec.settings) if one.values}
    for key, allowed in alternatives(list(questions.values()), check.expected).items():
        if key in (ends := kind.shape.traits.picks):
            rows = " ".join(worded for text, worded in texts.items() if text in allowed or worded in allowed)
            yield ExpectedPart(
                rows, [answer_name(spec, key, None)], [answer_name(spec, end, None) for end in ends]
            )
        elif key in questions and allowed:
            right, values = [answer_name(spec, key, value) for value in allowed], questions[key].values
            known = [*values, *questions[key].names, *(answer_name(spec, key, value) for value in values)]
            text = " ".join(texts.values())
            # A text may name the options of a set one by one, as long as it names them all.
            for ticked in (one for one in allowed if isinstance(one, list)):
                names = [answer_name(spec, key, one) for one in ticked]
                right += names if all(_says(text, name) for name in names) else []
            yield ExpectedPart(text, right + _end_labels(spec, key, allowed), known)


def _end_labels(spec: RoundDocument, key: str, points: list[Any]) -> list[str]:
    """The end of a scale can also be asked for by its meaning."""
    return [
        question[f"{end}_label"]
        for question in kinds()[spec.kind].present(spec.settings).get("questions", ())
        for end in ("min", "max")
        if question["key"] == key and question.get(f"{end}_label") and str(question[end]) in map(str, points)
    ]


def _asked_for(part: ExpectedPart) -> list[str]:
    """Words that are offered as a button's: in quotes, or straight after a verb such as “choose”."""
    known, asks = (
        {name.casefold() for name in part.known},
        re.search(f"{ASKING}|{ASKING_IN_OTHER_LANGUAGES}", part.text),
    )
    quoted = [words.strip(" .,!\xa0\u202f") for words in QUOTED.findall(part.text)]
    named = [word for word in NAMED.findall(part.text) if word != "Sie"]
    return [
        *(words for words in quoted if asks or words.casefold() in known),
        *(word for word in named if word.casefold() in known or not word.islower()),
    ]


def _says(text: str, name: str) -> bool:
    """Some scripts have no spaces between words, so only Latin letters and digits count as running on."""
    return bool(re.search(rf"(?<![a-z0-9]){re.escape(name.casefold())}(?![a-z0-9])", text.casefold()))
