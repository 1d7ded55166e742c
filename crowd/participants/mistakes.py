"""The checks and repeats that a person got wrong, in words, so that a researcher can judge them too."""

from collections import defaultdict
from typing import Any

from crowd.notes.queries import items_shown
from crowd.participants.queries import Profile
from crowd.quality.evidence import given_answers, tested
from studies.checks.answer_names import answer_name
from studies.checks.expected import as_given
from studies.kinds import Value, kinds
from studies.models import Study, Unit
from studies.schema.study import RoundDocument

MISTAKES_SHOWN = 50


def mistakes_of(study: Study, profile: Profile) -> dict[int, list[dict[str, Any]]]:
    """By enrolment: what was shown, what was wanted or said before, and what was given."""
    rounds = {part.enrolment.pk: part.enrolment.round for part in profile.parts}
    given = list(given_answers(rounds, tests_only=True))
    failed = [
        (measure, one)
        for pk, round in rounds.items()
        for measure, one, wrong in tested(round, [one for one in given if one.enrolment == pk])
        if wrong
    ][:MISTAKES_SHOWN]
    items = items_shown(study, list(Unit.objects.filter(pk__in=[one.unit for _, one in failed])))
    first = {(one.enrolment, one.unit): one.value for one in reversed(given)}
    mistakes = defaultdict(list)
    for measure, one in failed:
        texts = {item["id"]: item["text"] for item in items[one.unit]}
        spec = rounds[one.enrolment].spec
        mistakes[one.enrolment].append(
            {
                "measure": measure,
                "texts": texts.values(),
                "wanted": _value_in_words(spec, one.expected or first[one.enrolment, one.unit], texts),
                "given": _value_in_words(spec, one.value, texts),
            }
        )
    return mistakes


def _value_in_words(spec: RoundDocument, value: Value | None, texts: dict[str, str]) -> str:
    """As the buttons read. A part is named only where the answer has several."""
    kind, parts = kinds()[spec.kind], value or {}
    buttons = {one.key for one in kind.variables(spec.settings) if one.shape.traits.has_one_value}
    sets = {one.key for one in kind.variables(spec.settings) if one.shape.traits.is_set}
    questions = {one["key"]: one["text"] for one in kind.present(spec.settings).get("questions", ())}

    def said(key: str, one: Any) -> str:
        if key in sets and isinstance(one, list) and all(isinstance(part, str) for part in one):
            return answer_name(spec, key, one)
        if isinstance(one := as_given(one), list):
            return " or ".join(said(key, part) for part in one)
        if key in buttons:
            return answer_name(spec, key, one)
        if isinstance(one, bool):
            return "yes" if one else "no"
        return f"“{texts[one]}”" if len(texts) > 1 and isinstance(one, str) and one in texts else str(one)

    def asked(key: str) -> str:
        if key in kind.shape.traits.picks:
            return f"{answer_name(spec, key, None)}: "
        words = questions.get(key, key.capitalize())
        return "" if buttons == {key} == set(parts) else f"{words} " if words.endswith("?") else f"{words}: "

    return "; ".join(asked(key) + said(key, one) for key, one in parts.items())
