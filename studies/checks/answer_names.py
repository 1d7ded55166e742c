"""What the annotator's screen calls an answer, so that an attention check can ask for it under any wording."""

import re
from collections.abc import Mapping
from typing import Any

from studies.checks.expected import alternatives
from studies.kinds import kinds
from studies.schema.arrangement import Check, Example
from studies.schema.study import RoundDocument

SLOT = re.compile(r"\{(answer|best|worst)\}")


def answer_name(spec: RoundDocument, key: str, value: Any) -> str:
    """The words on the button that gives this value for this key of the answer."""
    kind = kinds()[spec.kind]
    if key in kind.shape.traits.picks:
        return kind.present(spec.settings).get(f"{key}_label") or spec.wording.say(key)
    asked = next((one for one in kind.variables(spec.settings) if one.key == key), None)
    if asked and asked.shape.traits.is_set and isinstance(value, list):
        return " + ".join(answer_name(spec, key, one) for one in value) or spec.wording.say("nothingTicked")
    if asked and (stock := asked.shape.traits.stock_names):
        return spec.wording.say(stock[word]) if (word := str(value).lower()) in stock else str(value)
    name = (asked.names_by_value if asked else {}).get(str(value), str(value))
    return spec.wording.option_name(str(value), name)


def worded_texts(spec: RoundDocument, example: Example) -> dict[str, str]:
    """Each text as people read it. An attention check's {answer}, {best} and {worst} are filled in."""
    if not (isinstance(example, Check) and example.attention):
        return {text: text for text in example.texts}
    names = _slots(spec, example.expected)
    return {text: SLOT.sub(lambda slot: names.get(slot[1], slot[0]), text) for text in example.texts}


def _slots(spec: RoundDocument, expected: Mapping[str, Any]) -> dict[str, str]:
    kind = kinds()[spec.kind]
    if ends := kind.shape.traits.picks:
        names = {end: answer_name(spec, end, None) for end in ends}
        return {**names, "answer": next((names[end] for end in ends if end in expected), "…")}
    # By the order on the screen, since PostgreSQL does not keep that of `expected`.
    variables = kind.variables(spec.settings)
    allowed = alternatives(variables, expected)
    for asked in variables:
        for value in allowed.get(asked.key, ()):
            return {"answer": answer_name(spec, asked.key, value)}
    return {"answer": "…"}
