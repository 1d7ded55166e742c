"""The steps without a real person: for the researcher's preview, and for simulated participants."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from crowd.admission import exercises, steps
from crowd.admission.actions import StepReply, take_step
from crowd.admission.outcomes import farewell_step
from crowd.admission.steps import Step
from crowd.models import Outcome
from studies.attribute_names import as_answer
from studies.errors import Refusal
from studies.kinds.follow_ups import is_among, is_shown, prerequisites
from studies.kinds.questions import Choice, Number, Question, Scale
from studies.kinds.respondents import Respondent
from studies.models import Round

TRIES = 200


def preview_steps(round: Round) -> dict[str, Any]:
    """The steps `before` the instructions, those `after` them, and the `farewell`. Nothing is stored."""
    study, plan, quiz = round.study, round.study.spec, round.spec.quiz
    before, after = [], []
    if plan.warning:
        before.append(steps.warning_step(study, plan.warning))
    if plan.consent:
        before.append(steps.consent_step(study, plan.consent.text, 0))
    if plan.questionnaire:
        before.append(steps.questionnaire_step(plan.questionnaire))
    for number in range(1, len(round.spec.training) + 1):
        after.append(exercises.exercise_step(round, exercises.TRAINING, number))
        after.append(exercises.explanation_step(round, number, None))
    if quiz:
        after.append(exercises.quiz_opening(quiz, 1, None))
        after += [exercises.exercise_step(round, 1, number) for number in range(1, len(quiz.units) + 1)]
    code = plan.recruitment.codes.completed and "PREVIEW"
    farewell = farewell_step(study, plan, Outcome.COMPLETED, code) if plan.debriefing or code else None
    return {"before": before, "after": after, "farewell": farewell}


def simulate_step(round: Round, token: str, step: Step, respondent: Respondent) -> None:
    """Reply as someone who agrees, belongs to one of the quota's groups, and knows the answers."""
    reply: dict[str, Any] = {name: step[name] for name in ("version", "attempt", "number") if name in step}
    if "questions" in step:
        reply["value"] = _questionnaire(round, step, respondent)
    elif "assignment" in step and "feedback" not in step:
        unit = exercises.exercise_unit(round, step["attempt"], step["number"])
        reply["value"] = exercises.right_answer(round, unit)
    take_step(token, step["type"], StepReply(agree=True, **reply))


def _questionnaire(round: Round, step: Step, respondent: Respondent) -> dict[str, Any]:
    """The answers lead to the questions that screening and the quota go by."""
    plan, conditions = round.study.spec, {one["key"]: one["show_if"] for one in step["questions"]}
    asked = [
        one.model_copy(update={"show_if": conditions[one.key]})
        for one in plan.questionnaire
        if one.key in conditions
    ]
    deciding = [rule.attribute for rule in (*plan.screening, round.spec.quota) if rule]
    needs = [need for key in deciding for need in prerequisites([one.variable() for one in asked], key)]
    answers: dict[str, Any] = {}
    for question in asked:
        for _ in range(TRIES if is_shown(question.show_if, answers) else 0):
            answers[question.key] = _answer(round, question, respondent)
            if all(is_among(answers[key], allowed) for key, allowed in needs if key == question.key):
                break
    return answers


def _answer(round: Round, question: Question, respondent: Respondent) -> Any:
    rules = [rule for rule in round.study.spec.screening if rule.attribute == question.key]
    candidates: list[Any]
    if isinstance(question, Choice):
        candidates = [option.key for option in question.options]
    else:
        anyone = Respondent(respondent.rng, care=0)
        candidates = [question.simulate("", anyone) for _ in range(50)]
        named = [*respondent.attributes.values(), *(value for rule in rules for value in rule.allow)]
        ends = [str(end) for rule in rules for end in (rule.min, rule.max) if end is not None]
        candidates += _as_answers(question, named + ends)
    candidates = [
        value
        for value in candidates
        if all(steps.passes(rule, question, steps.as_attribute(value)) for rule in rules)
    ] or candidates
    quota = round.spec.quota
    groups = list(quota.counts) if quota and quota.attribute == question.key else []
    if question.key in respondent.attributes:
        groups = [respondent.attributes[question.key]]
    wanted = {group.casefold() for group in groups}
    members = [one for one in candidates if (steps.as_attribute(one) or "").casefold() in wanted]
    return respondent.rng.choice(members or candidates)


def _as_answers(question: Question, attributes: Sequence[str]) -> list[Any]:
    """The answers, as far as the question takes them, that would give these attributes."""
    answers = []
    for attribute in attributes:
        with suppress(Refusal, ValueError, OverflowError):
            typed: Any = (
                float(attribute) if isinstance(question, Number | Scale) else as_answer(question, attribute)
            )
            answers.append(question.check(int(typed) if isinstance(question, Scale) else typed))
    return answers
