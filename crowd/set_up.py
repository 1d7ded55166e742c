"""Ways in and out that cannot work, refused before anybody is sent to them."""

from collections import Counter
from difflib import get_close_matches

from django.conf import settings

from crowd import exercises
from crowd.admission import private_parameters
from crowd.plan import plan_of
from studies.documents.edits import unsafe_edits
from studies.documents.recruitment import Recruitment
from studies.documents.schema import StudyDocument
from studies.documents.section import suggestion
from studies.errors import Conflict, Refusal
from studies.models import Round, Study
from studies.pools import CONDITION, LIST
from studies.questions import Choice, Number, Question, Scale


def check_set_up(round: Round) -> None:
    plan = plan_of(round.study)
    _check_recruitment(plan.recruitment)
    _check_attributes(plan, round)
    _check_exercises(round)


def check_edit(study: Study, before: StudyDocument) -> None:
    """Once a round has opened, its doors must keep working, and stored attributes must keep their meaning."""
    opened = list(study.rounds.exclude(state=Round.State.DRAFT))
    if not opened:
        return
    plan = plan_of(study)
    now = {question.key: question for question in plan.questionnaire}
    for old in before.questionnaire:
        if old.key in now and any(True for _ in unsafe_edits(old, now[old.key])):
            raise Conflict(
                f"A round has opened, so the question “{old.key}” can only be reworded. Add one with a new key."
            )
    _check_recruitment(plan.recruitment)
    for round in opened:
        _check_attributes(plan, round)


def _check_recruitment(recruitment: Recruitment) -> None:
    source, codes = recruitment.source, recruitment.codes.model_dump()
    if source == "platform" and not recruitment.id_parameter:
        raise Refusal(
            "Recruiting from a platform needs id_parameter: the link's parameter with the person's id."
        )
    if source != "platform" and (recruitment.id_parameter or recruitment.session_parameter):
        raise Refusal("id_parameter and session_parameter need “source: platform”.")
    if source != "prolific" and recruitment.prolific.signed_links:
        raise Refusal("signed_links needs “source: prolific”.")
    if not codes["completed"] and (source == "prolific" or "{code}" in recruitment.return_url):
        raise Refusal("People could not show that they finished. Set recruitment.codes.completed.")
    for code, count in Counter(filter(None, codes.values())).items():
        if count > 1:
            raise Refusal(f"The completion code “{code}” stands for two outcomes. Give each its own.")
    if recruitment.prolific.signed_links and not (settings.PUBLIC_URL and settings.PROLIFIC_API_URL):
        raise Refusal(
            "Signed links can be checked only where the operator has set PUBLIC_URL and allows Prolific."
        )


def _check_attributes(plan: StudyDocument, round: Round) -> None:
    questions, quota = {question.key: question for question in plan.questionnaire}, round.spec.quota
    for key in questions.keys() & {CONDITION, LIST}:
        raise Refusal(f"A question cannot have the key “{key}”, which says what a person is dealt.")
    used = [rule.attribute for rule in plan.screening] + ([quota.attribute] if quota else [])
    for attribute in used:
        if attribute not in questions and attribute.lower() in private_parameters(plan.recruitment):
            raise Refusal(f"“{attribute}” identifies a person, so it never becomes an attribute.")
        # Any other attribute may come from the link, but this one is a slip that would turn everyone away.
        if attribute not in questions and (meant := get_close_matches(attribute.lower(), questions, 1, 0.85)):
            raise Refusal(f"No question has the key “{attribute}”. Did you mean “{meant[0]}”?")
    for rule in plan.screening:
        if rule.min is not None and rule.max is not None and rule.min > rule.max:
            raise Refusal(f"Nobody could pass the screening on “{rule.attribute}”: min is above max.")
        _require_answers(questions.get(rule.attribute), rule.allow, "The screening allows")
    for key, question in questions.items():
        rules = [rule for rule in plan.screening if rule.attribute == key]
        candidates = _possible_answers(question)
        if isinstance(question, Number):
            bounds = [question.min, question.max, *(end for rule in rules for end in (rule.min, rule.max))]
            candidates = [f"{end:.15g}" for end in bounds if end is not None and _takes(question, end)]
            candidates += [value for rule in rules for value in rule.allow]
        if (
            rules
            and candidates
            and not any(all(rule.admits(value) for rule in rules) for value in candidates)
        ):
            raise Refusal(f"No answer to “{key}” passes the screening.")
    if quota:
        _require_answers(questions.get(quota.attribute), list(quota.counts), "The quota counts")
        for group in quota.counts:
            if not all(rule.admits(group) for rule in plan.screening if rule.attribute == quota.attribute):
                raise Refusal(f"The quota needs people with “{group}”, whom the screening turns away.")


def _takes(question: Number, value: float) -> bool:
    return (question.min is None or value >= question.min) and (question.max is None or value <= question.max)


def _possible_answers(question: Question | None) -> list[str]:
    """Empty if they cannot be listed."""
    return list(question.variable().values) if isinstance(question, Choice | Scale) else []


def _require_answers(question: Question | None, values: list[str], who: str) -> None:
    possible = _possible_answers(question)
    for value in values:
        if question and possible and value.casefold() not in map(str.casefold, possible):
            raise Refusal(
                f"{who} “{value}”, which is no answer to “{question.key}”. {suggestion(value, possible)}"
            )


def _check_exercises(round: Round) -> None:
    quiz = round.spec.quiz
    if quiz and quiz.needed > len(quiz.units):
        raise Refusal(
            f"The quiz's pass mark is {quiz.needed}, which is more than its number of units, {len(quiz.units)}."
        )
    for attempt, name in ((exercises.TRAINING, "Training"), (1, "Quiz")):
        for number in range(1, len(exercises.examples_of(round, attempt)) + 1):
            unit = exercises.exercise_unit(round, attempt, number)
            try:
                exercises.right_answer(round, unit)
            except Refusal as refusal:
                raise Refusal(f"{name} unit {number}: {refusal}") from None
