"""Refusing quotas and screening by an attribute or an answer that nobody could have."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from crowd.recruitment.arrivals import private_parameters
from studies.assignment.pools import CONDITION, LIST
from studies.attribute_names import TICKED_APART
from studies.documents.section import suggestion
from studies.errors import Conflict, Refusal
from studies.kinds.questions import Choice, Multiple, Number, Question, Scale
from studies.models import Round
from studies.schema.steps import Requirement
from studies.schema.study import StudyDocument


def check_attributes(plan: StudyDocument, round: Round) -> None:
    questions, quota = {question.key: question for question in plan.questionnaire}, round.spec.quota
    for index, question in enumerate(plan.questionnaire):
        if question.key in (CONDITION, LIST):
            message = f"A question cannot be stored as “{question.key}”, which says what a person is dealt."
            raise Refusal.at(f"questionnaire[{index}].key", message)
        for place, option in enumerate(question.options if isinstance(question, Multiple) else ()):
            if TICKED_APART in option.key:
                message = (
                    f"“{option.key}” cannot be stored, since “{TICKED_APART}” stands between ticked options."
                )
                raise Refusal.at(f"questionnaire[{index}].options[{place}].key", message)
    for index, rule in enumerate(plan.screening):
        field = f"screening[{index}]"
        _require_source(plan, rule.attribute, rule.allow, f"{field}.attribute")
        if isinstance(questions.get(rule.attribute), Multiple) and not rule.allow:
            message = f"People tick options for “{questions[rule.attribute].wording}”. Name those that pass."
            raise Refusal.at(f"{field}.allow", message)
        if rule.min is not None and rule.max is not None and rule.min > rule.max:
            asked = questions[rule.attribute].wording if rule.attribute in questions else rule.attribute
            message = f"Nobody could pass the screening on “{asked}”: “Lowest” is above “Highest”."
            raise Refusal.at(f"{field}.min", message)
        _require_answers(questions.get(rule.attribute), rule.allow, "The screening allows", f"{field}.allow")
    for question in plan.questionnaire:
        _require_way_through(question, [rule for rule in plan.screening if rule.attribute == question.key])
    if quota:
        asking, groups = questions.get(quota.attribute), list(quota.counts)
        _require_source(plan, quota.attribute, groups, "quota.attribute")
        if isinstance(asking, Multiple):
            message = (
                f"A quota cannot go by “{asking.wording}”: whoever ticks two options would be in two groups. "
                "Use a question with one choice."
            )
            raise Refusal.at("quota.attribute", message)
        _require_answers(asking, groups, "The quota counts", "quota.counts")
        for group in groups:
            if not all(rule.admits(group) for rule in plan.screening if rule.attribute == quota.attribute):
                name = _answers(asking).get(group, group)
                message = f"The quota needs people with “{name}”, whom the screening turns away."
                raise Refusal.at("quota.counts", message)


def check_questions_stay(before: StudyDocument, plan: StudyDocument, under_way: Sequence[Round]) -> None:
    """Without its question, a quota or a requirement would turn everybody away."""
    sources = {question.key for question in plan.questionnaire} | set(plan.recruitment.link_attributes)
    for round in under_way:
        needed = {rule.attribute for rule in (*plan.screening, round.spec.quota) if rule} - sources
        for question in before.questionnaire:
            if question.key in needed:
                message = f"People are let into “{round.title}” by “{question.wording}”, so it must stay."
                raise Conflict.at("questionnaire", message)


def _require_source(plan: StudyDocument, attribute: str, values: Sequence[str], field: str) -> None:
    if any(question.key == attribute for question in plan.questionnaire):
        return
    if attribute.lower() in private_parameters(plan.recruitment):
        raise Refusal.at(field, f"“{attribute}” identifies a person, so it never becomes an attribute.")
    # Any other attribute may come from the link, but one that a question plainly means is a slip.
    for question in plan.questionnaire if attribute not in plan.recruitment.link_attributes else ():
        if _is_meant(question, attribute.casefold(), values):
            message = f"No question is stored as “{attribute}”. Did you mean “{question.wording}”?"
            raise Refusal.at(field, message)


def _is_meant(question: Question, attribute: str, values: Sequence[str]) -> bool:
    if get_close_matches(attribute, [question.key], 1, 0.85):
        return True
    words = re.findall(r"[^\W_]+", f"{question.key} {question.text}".casefold())
    answers = {word.casefold() for pair in _answers(question).items() for word in pair}
    if not values:
        return attribute in words and isinstance(question, Number | Scale)
    return attribute in words and all(value.casefold() in answers for value in values)


def _answers(question: Question | None) -> dict[str, str]:
    """The possible ones with their names. Empty if they cannot be listed."""
    if not isinstance(question, Choice | Multiple | Scale):
        return {}
    return dict(zip(question.variable().values, question.variable().names, strict=True))


def _require_answers(question: Question | None, values: Sequence[str], who: str, field: str) -> None:
    possible = _answers(question)
    for value in values:
        if question and possible and value.casefold() not in map(str.casefold, possible):
            message = f"{who} “{value}”, which is no answer to “{question.wording}”."
            raise Refusal.at(field, f"{message} {suggestion(value, possible)}")


def _require_way_through(question: Question, rules: Sequence[Requirement]) -> None:
    if isinstance(question, Multiple):
        return  # Each requirement can be met by another tick.
    candidates = list(_answers(question))
    if isinstance(question, Number):
        bounds = [question.min, question.max, *(end for rule in rules for end in (rule.min, rule.max))]
        candidates = [f"{end:.15g}" for end in bounds if end is not None and _takes(question, end)]
        candidates += [value for rule in rules for value in rule.allow]
    if rules and candidates and not any(all(rule.admits(value) for rule in rules) for value in candidates):
        raise Refusal.at("screening", f"No answer to “{question.wording}” passes the screening.")


def _takes(question: Number, value: float) -> bool:
    return (question.min is None or value >= question.min) and (question.max is None or value <= question.max)
