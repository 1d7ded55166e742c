"""The steps between the link and the work, in their order, and a participant's replies to them."""

import time
from typing import Any

from django.db.models import F
from django.utils import timezone
from pydantic import Field, StrictBool

from crowd.admission import exercises, steps
from crowd.admission.outcomes import bars, end_visit, farewell, stop_at_step
from crowd.admission.steps import Step, halt_at, out_of_turn
from crowd.models import Outcome, Visit
from crowd.recruitment.pay import budget_is_promised
from crowd.teams.roster import take_seat
from studies.answering.admission import PASSED_OVER, Halt
from studies.answering.joining import participant_with_token
from studies.assignment.leases import end_leases
from studies.assignment.pools import deal
from studies.assignment.seats import by_round, lock_seats
from studies.attribute_names import AttributeNames
from studies.db.cursor import write_cursor
from studies.documents.section import Section
from studies.errors import Refusal
from studies.models import Enrolment
from studies.schema.study import StudyDocument


class StepReply(Section):
    """It repeats the step's `version`, `attempt` and `number`, so that a second copy cannot answer the next."""

    version: int | None = Field(None, description="For consent: the version that was read.")
    agree: StrictBool | None = Field(None, description="For consent: the decision.")
    attempt: int | None = Field(None, description="For training and the quiz: the step's.")
    number: int | None = Field(None, description="For training and the quiz: the step's.")
    item: str | None = Field(
        None,
        description="For training and the quiz: the first item's id, since removing an item moves the numbers.",
    )
    value: dict[str, Any] | None = Field(
        None,
        description="The questionnaire's answers by key, or an answer as for an assignment. "
        "Left out to go on from an explanation, or to begin a try.",
    )


def way_in(enrolment: Enrolment, *, replying: bool = False) -> Halt | None:
    """A reply to the step on someone's screen is taken even if the round has filled since it was shown."""
    participant, round = enrolment.participant, enrolment.round
    study, plan = round.study, round.study.spec
    visit = Visit.objects.filter(participant=participant).first()
    if visit and bars(visit, enrolment):
        return farewell(study, plan, end_visit(participant, Outcome(visit.outcome)))
    if not replying and budget_is_promised(enrolment, plan.recruitment.pay):
        return PASSED_OVER
    if due := _study_step(enrolment, plan, visit):
        return halt_at(due)
    # A requirement that is added later sends away nobody who has been let in.
    if plan.screening and not participant.enrolments.exclude(pool=None).exists():
        missed = steps.missed_requirement(plan, participant.attributes)
        if missed and not participant.simulated:
            reason = f"They miss the requirement on “{AttributeNames(study).question(missed.attribute)}”."
            return farewell(study, plan, end_visit(participant, Outcome.SCREENED_OUT, reason))
    take_seat(enrolment)
    if not round.spec.exercises:
        return None
    # Dealt first, so that they practise with the instructions of their condition.
    if not deal(enrolment):
        return Halt("waiting")
    if due := _exercise_step(enrolment):
        return halt_at(due) if replying or _may_find_work(enrolment) else PASSED_OVER
    return None


def take_step(token: str, type: str, reply: StepReply) -> None:
    """Store the reply to the step that the participant is at."""
    with write_cursor() as cursor:
        seats = lock_seats(cursor, participant_with_token(token).digest)
        for seat in seats:
            enrolment = seat.enrolment()
            pending = seat.state == "open" and not seat.exclusion and seat.cleared != seat.version
            halt = way_in(enrolment, replying=seat.finished is None) if pending else None
            if halt and halt.state == "step":
                break
        else:
            raise out_of_turn()
        due = halt.details["step"]
        if due["type"] != type or any(
            getattr(reply, name) != due[name] for name in ("version", "attempt", "number") if name in due
        ):
            raise out_of_turn()
        if (
            reply.item is not None
            and "assignment" in due
            and reply.item != due["assignment"]["items"][0]["id"]
        ):
            raise out_of_turn()
        if ending := _record(enrolment, due, reply):
            for held in by_round(seats):
                end_leases(cursor, held)
            stop_at_step(enrolment.participant, *ending)
        elif seat.leased_until is not None:
            Enrolment.objects.filter(pk=seat.id).update(leased_until=time.time() + seat.spec.lease_seconds)


def _study_step(enrolment: Enrolment, plan: StudyDocument, visit: Visit | None) -> Step | None:
    participant, study = enrolment.participant, enrolment.round.study
    if plan.warning and not (visit and visit.warned):
        return steps.warning_step(study, plan.warning)
    if plan.consent and (due := steps.consent_due(participant, study, plan.consent.text)):
        return due
    if questions := steps.open_questions(plan.questionnaire, participant):
        return steps.questionnaire_step(questions)
    return None


def _exercise_step(enrolment: Enrolment) -> Step | None:
    quiz = enrolment.round.spec.quiz
    return exercises.training_due(enrolment) or (exercises.quiz_due(enrolment, quiz) if quiz else None)


def _may_find_work(enrolment: Enrolment) -> bool:
    """Nobody is made to practise for a round that has no place for them, and will have none."""
    round = enrolment.round
    return (
        round.building
        or round.quotas.filter(pool=enrolment.pool, taken__lt=F("places")).exists()
        or round.quotas.filter(pool=enrolment.pool, reserve__gt=0).exists()
        or round.enrolments.filter(
            pool=enrolment.pool, leased_until__isnull=False, assignments__state="leased"
        ).exists()
    )


def _record(enrolment: Enrolment, due: Step, reply: StepReply) -> tuple[Outcome, str] | None:
    """Returns the outcome and its reason, if this reply ends the visit."""
    participant, round = enrolment.participant, enrolment.round
    match due["type"]:
        case "warning":
            if reply.agree is False:
                return Outcome.NO_CONSENT, "They left at the content warning."
            Visit.objects.update_or_create(participant=participant, defaults={"warned": timezone.now()})
        case "consent":
            if reply.agree is None:
                raise Refusal("Consent needs “agree”: true or false.")
            participant.consents.create(
                form=round.study.consent_forms.get(version=due["version"]), agreed=reply.agree
            )
            if not reply.agree:
                return Outcome.NO_CONSENT, f"They declined version {due['version']}."
        case "questionnaire":
            questions = steps.open_questions(round.study.spec.questionnaire, participant)
            steps.record_questionnaire(participant, questions, reply.value or {})
        case "training" if "feedback" in due:
            if reply.value is not None:
                raise out_of_turn()
            enrolment.exercises.filter(attempt=exercises.TRAINING).update(explained=True)
        case _:
            exercises.record_exercise(enrolment, due["attempt"], due["number"], reply.value)
            quiz = round.spec.quiz
            if quiz and (due["attempt"], due["number"]) == (quiz.tries, len(quiz.units)):
                score = exercises.last_score(enrolment)
                if score < quiz.needed:
                    return Outcome.FAILED_QUIZ, f"{score} of {len(quiz.units)} right in “{round.slug}”."
    return None
