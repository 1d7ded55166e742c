"""The steps before the work, as the participant's browser gets them: the warning, consent and the questionnaire."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.templatetags.static import static

from crowd.models import ConsentForm
from studies.answering.admission import Halt
from studies.attribute_names import TICKED_APART, as_answer
from studies.errors import Conflict
from studies.kinds import Value, require_keys
from studies.kinds.follow_ups import is_among, is_shown
from studies.kinds.questions import Question, check_answers
from studies.languages.phrases import Phrase
from studies.models import Participant, Study
from studies.schema.steps import Requirement
from studies.schema.study import StudyDocument
from studies.screens.instructions import render_instructions

Step = dict[str, Any]


def step(type: str, **shown: Any) -> Step:
    return {"type": type, "module": static(f"standpoint/steps/{type}.js"), **shown}


def halt_at(shown: Step) -> Halt:
    return Halt("step", {"step": shown})


def out_of_turn() -> Conflict:
    return Conflict(Phrase.of("This is not the step that you are at. Ask for the next one.", "outOfDate"))


def warning_step(study: Study, text: str) -> Step:
    return step("warning", html=render_instructions(study, text))


def consent_step(study: Study, text: str, version: int) -> Step:
    return step("consent", version=version, html=render_instructions(study, text))


def current_form(study: Study, text: str) -> ConsentForm:
    """A wording gets its number when it is first shown, so the record holds no drafts."""
    form = study.consent_forms.last()
    while form is None or form.text != text:
        version = form.version + 1 if form else 1
        form, _ = ConsentForm.objects.get_or_create(study=study, version=version, defaults={"text": text})
    return form


def consent_due(participant: Participant, study: Study, text: str) -> Step | None:
    form = current_form(study, text)
    if participant.consents.filter(form=form, agreed=True).exists():
        return None
    return {**consent_step(study, text, form.version), "again": participant.consents.exists()}


def open_questions(questions: Sequence[Question], participant: Participant) -> list[Question]:
    """Those that are unanswered and may yet be shown, with only the conditions that are still undecided."""
    attributes, due = participant.attributes, dict[str, Question]()
    by_key = {question.key: question for question in questions}
    for question in questions:
        undecided = {key: allowed for key, allowed in question.show_if.items() if key in due}
        if question.key not in attributes and all(
            key in due or is_among(as_answer(by_key[key], attributes.get(key)), allowed)
            for key, allowed in question.show_if.items()
        ):
            due[question.key] = question.model_copy(update={"show_if": undecided})
    return list(due.values())


def questionnaire_step(questions: Sequence[Question]) -> Step:
    return step("questionnaire", questions=[question.present() for question in questions])


def record_questionnaire(participant: Participant, questions: Sequence[Question], value: Value) -> None:
    """Attributes are strings, like those of a link. A question declined or left out gives null, a hidden one none."""
    require_keys(value, [question.key for question in questions])
    answers = check_answers(questions, value)
    participant.attributes |= {
        question.key: as_attribute(answers.get(question.key))
        for question in questions
        if is_shown(question.show_if, answers)
    }
    participant.save(update_fields=["attributes"])


def as_attribute(answer: Any) -> str | None:
    if isinstance(answer, list):
        return TICKED_APART.join(answer)
    if isinstance(answer, float) and answer.is_integer():
        answer = int(answer)
    return None if answer is None else str(answer).strip() or None


def missed_requirement(plan: StudyDocument, attributes: Mapping[str, Any]) -> Requirement | None:
    questions = {question.key: question for question in plan.questionnaire}
    for rule in plan.screening:
        if not passes(rule, questions.get(rule.attribute), attributes.get(rule.attribute)):
            return rule
    return None


def passes(rule: Requirement, question: Question | None, attribute: str | None) -> bool:
    """Of several ticked options, one that passes is enough."""
    answer = as_answer(question, attribute)
    return any(map(rule.admits, answer)) if isinstance(answer, list) else rule.admits(answer)
