"""A draft in the words that people will read.

The rules that send people away are spelt out, so that a reversed one is seen before launch. Instructions from a
template may still explain the template's buttons, after those were renamed.
"""

import re
from collections.abc import Iterator
from typing import Any

from agreement.display.words import one_line
from studies.attribute_names import AttributeNames
from studies.builder.templates import TEMPLATES
from studies.checks.answer_names import answer_name
from studies.checks.expected import alternatives
from studies.kinds import kinds
from studies.models import Study
from studies.schema.study import RoundDocument

MOST_NAMED = 5
QUOTED = 60
BOLD = re.compile(r"\*\*(.+?)\*\*")


def stale_names(spec: RoundDocument) -> list[str]:
    """Bold words of the instructions that name a button in a template of this kind, and none in this round."""
    templates = [one for template in TEMPLATES for one in template.document.rounds if one.kind == spec.kind]
    # Only where a template itself sets a button's name in bold: elsewhere it is just a word.
    known = {name for one in templates for name in _bold(one) if name.casefold() in _buttons(one)}
    buttons, stale = _buttons(spec), dict[str, str]()
    for name in _bold(spec):
        if name in known and name.casefold() not in buttons:
            stale.setdefault(name.casefold(), name)
    return list(stale.values())


def _bold(spec: RoundDocument) -> list[str]:
    return BOLD.findall("\n".join([spec.instructions, *(arm.instructions for arm in spec.conditions)]))


def _buttons(spec: RoundDocument) -> set[str]:
    settings = kinds()[spec.kind].present(spec.settings)
    names = [
        *_option_names(settings, spec),
        settings.get("best_label") or "",
        settings.get("worst_label") or "",
    ]
    return {name.casefold() for name in names}


def _option_names(value: Any, spec: RoundDocument) -> Iterator[str]:
    if isinstance(value, dict):
        if "key" in value and "name" in value:
            yield spec.wording.option_name(value["key"], value["name"])
        value = list(value.values())
    for inner in value if isinstance(value, list) else ():
        yield from _option_names(inner, spec)


def who_gets_in(study: Study) -> str:
    """Empty if nobody is screened."""
    names, rules = AttributeNames(study), []
    for rule in study.spec.screening:
        ends = [
            f"at {word} {end:g}" for word, end in (("least", rule.min), ("most", rule.max)) if end is not None
        ]
        answers = [f"“{names.answer(rule.attribute, value)}”" for value in rule.allow]
        rules.append(f"{' and '.join(ends) or _some(answers, ' or ')} to “{names.question(rule.attribute)}”")
    return f"Only people who answer {', and '.join(rules)} get in." if rules else ""


def what_the_quiz_expects(spec: RoundDocument) -> str:
    """Empty if there is no quiz."""
    expected = list(_expected(spec))
    return f"The quiz expects {_some(expected, '; ')}." if expected else ""


def _expected(spec: RoundDocument) -> Iterator[str]:
    variables = kinds()[spec.kind].variables(spec.settings)
    for unit in spec.quiz.units if spec.quiz else ():
        answers = [
            " or ".join(f"“{one_line(answer_name(spec, key, one), QUOTED)}”" for one in allowed)
            for key, allowed in sorted(alternatives(variables, unit.expected).items())
        ]
        if len(shown := [*unit.texts, *unit.items]) == 1:
            yield f"{' and '.join(answers)} for “{one_line(shown[0], QUOTED)}”"


def _some(parts: list[str], between: str) -> str:
    more = len(parts) - MOST_NAMED
    return between.join(parts[:MOST_NAMED] + [f"{more:,} more"] * (more > 0))
