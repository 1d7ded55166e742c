"""The questionnaire, whose answers become attributes, and screening by them."""

from collections.abc import Mapping, Sequence
from typing import Any

from crowd.admission.steps.base import Step, step
from studies.kinds import Value, require_keys
from studies.kinds.questions import Question, check_answers
from studies.models import Participant
from studies.schema.steps import Requirement


def open_questions(questions: Sequence[Question], participant: Participant) -> list[Question]:
    return [question for question in questions if question.key not in participant.attributes]


def questionnaire_step(questions: Sequence[Question]) -> Step:
    return step("questionnaire", questions=[question.present() for question in questions])


def record_questionnaire(participant: Participant, questions: Sequence[Question], value: Value) -> None:
    """Attributes are strings, like those of a link. A question declined or left out gives null."""
    require_keys(value, [question.key for question in questions])
    answers = check_answers(questions, value)
    participant.attributes |= {
        question.key: as_attribute(answers.get(question.key)) for question in questions
    }
    participant.save(update_fields=["attributes"])


def as_attribute(answer: Any) -> str | None:
    if isinstance(answer, float) and answer.is_integer():
        answer = int(answer)
    return None if answer is None else str(answer).strip() or None


def missed_requirement(screening: Sequence[Requirement], attributes: Mapping[str, Any]) -> Requirement | None:
    return next((rule for rule in screening if not rule.admits(attributes.get(rule.attribute))), None)
