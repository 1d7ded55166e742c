"""The checks and repeats that a person got wrong, in words, so that a researcher can judge them too."""

from collections import defaultdict
from typing import Any

from crowd.notes import items_shown
from crowd.participants import Profile
from crowd.quality_evidence import given_answers, tested
from studies.kinds import Value
from studies.models import Study, Unit

SLIPS_SHOWN = 50


def slips_of(study: Study, profile: Profile) -> dict[int, list[dict[str, Any]]]:
    """By enrolment: what was shown, what was wanted or said before, and what was given."""
    rounds = {part.enrolment.pk: part.enrolment.round for part in profile.parts}
    given = list(given_answers(rounds, tests_only=True))
    failed = [
        (measure, one)
        for pk, round in rounds.items()
        for measure, one, wrong in tested(round, [one for one in given if one.enrolment == pk])
        if wrong
    ][:SLIPS_SHOWN]
    items = items_shown(study, list(Unit.objects.filter(pk__in=[one.unit for _, one in failed])))
    first = {(one.enrolment, one.unit): one.value for one in reversed(given)}
    slips = defaultdict(list)
    for measure, one in failed:
        texts = {item["id"]: item["text"] for item in items[one.unit]}
        slips[one.enrolment].append(
            {
                "measure": measure,
                "texts": texts.values(),
                "wanted": _value_in_words(one.expected or first[one.enrolment, one.unit], texts),
                "given": _value_in_words(one.value, texts),
            }
        )
    return slips


def _value_in_words(value: Value | None, texts: dict[str, str]) -> str:
    def said(one: Any) -> str:
        if isinstance(one, list):
            return " or ".join(map(said, one))
        if isinstance(one, bool):
            return "yes" if one else "no"
        return f"“{texts[one]}”" if len(texts) > 1 and isinstance(one, str) and one in texts else str(one)

    return "; ".join(f"{key}: {said(one)}" for key, one in (value or {}).items())
