"""Ways in and out that cannot work, refused before anybody is sent to them."""

from collections import Counter
from collections.abc import Sequence

from django.conf import settings

from crowd.admission import exercises
from crowd.admission.attributes import check_attributes, check_questions_stay
from crowd.quality.limits import check_limits
from studies.checks.units import right_answer
from studies.checks.wording import require_fair_checks
from studies.documents.section import unsafe_edits
from studies.errors import Conflict, Refusal
from studies.kinds import Variable
from studies.models import Round, Study
from studies.rounds.actions import place_in_document
from studies.schema.recruitment import Recruitment
from studies.schema.study import StudyDocument


def check_set_up(round: Round) -> None:
    plan = round.study.spec
    _check_recruitment(plan.recruitment)
    check_attributes(plan, round)
    _check_names(round.variables, "settings")
    _check_names([question.variable() for question in plan.questionnaire], "questionnaire")
    _check_exercises(round)
    check_limits(round)
    require_fair_checks(round.spec)


def check_edit(study: Study, before: StudyDocument) -> None:
    """Once a round has opened, its way in and out must keep working, and stored attributes must keep their meaning."""
    opened = list(study.rounds.exclude(state=Round.State.DRAFT))
    if not opened:
        return
    plan = study.spec
    earlier = {question.key: question for question in before.questionnaire}
    for index, question in enumerate(plan.questionnaire):
        if (old := earlier.get(question.key)) and any(True for _ in unsafe_edits(old, question)):
            raise Conflict.at(
                f"questionnaire[{index}]",
                f"A round has opened, so the question “{old.wording}” can only be reworded. Add a new one.",
            )
    _check_recruitment(plan.recruitment)
    check_questions_stay(before, plan, [round for round in opened if round.under_way])
    for round in opened:
        try:
            check_attributes(plan, round)
        except Refusal as refusal:
            raise Refusal.at(
                place_in_document(refusal.faults[0].field, round.position), str(refusal)
            ) from None


def _check_recruitment(recruitment: Recruitment) -> None:
    source, codes = recruitment.source, recruitment.codes.model_dump()
    if source == "platform" and not recruitment.id_parameter:
        raise Refusal.at(
            "recruitment.id_parameter",
            "Recruiting from a platform needs the “Parameter with the person’s id” that it adds to the link.",
        )
    if source != "platform" and (recruitment.id_parameter or recruitment.session_parameter):
        raise Refusal.at(
            f"recruitment.{'id' if recruitment.id_parameter else 'session'}_parameter",
            "The link’s parameters for an id and a session need “Where people come from” to be "
            "“Another platform”.",
        )
    if source != "prolific" and recruitment.prolific.signed_links:
        raise Refusal.at(
            "recruitment.prolific.signed_links",
            "Signed links need “Where people come from” to be “Prolific”.",
        )
    if not codes["completed"] and (source == "prolific" or "{code}" in recruitment.return_url):
        raise Refusal.at(
            "recruitment.codes.completed",
            "People could not show that they finished. Under “Completion codes”, fill in “Completed”.",
        )
    for code, count in Counter(filter(None, codes.values())).items():
        if count > 1:
            message = f"The completion code “{code}” stands for two outcomes. Give each its own."
            raise Refusal.at("recruitment.codes", message)
    if recruitment.prolific.signed_links and not (settings.PUBLIC_URL and settings.PROLIFIC_API_URL):
        raise Refusal.at(
            "recruitment.prolific.signed_links",
            "Signed links can be checked only where the operator has set PUBLIC_URL and allows Prolific.",
        )


def _check_names(questions: Sequence[Variable], field: str) -> None:
    for question in questions:
        for name, count in Counter(
            question.names if question.shape.traits.is_label or question.shape.traits.is_set else ()
        ).items():
            if count > 1:
                raise Refusal.at(field, f"Two answers to one question are both shown as “{name}”.")


def _check_exercises(round: Round) -> None:
    quiz = round.spec.quiz
    if quiz and quiz.needed > len(quiz.units):
        raise Refusal.at(
            "quiz.pass_mark",
            f"The quiz's pass mark is {quiz.needed}, which is more than its number of screens, {len(quiz.units)}.",
        )
    for attempt in (exercises.TRAINING, 1):
        for number in range(1, len(exercises.examples_of(round, attempt)) + 1):
            unit = exercises.exercise_unit(round, attempt, number)
            try:
                right_answer(round, unit)
            except Refusal as refusal:
                place = exercises.exercise_place(attempt, number)
                raise Refusal.at(f"{place.field}.expected", f"{place.name}: {refusal}") from None
