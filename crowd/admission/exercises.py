"""Training, where each answer is explained, and the quiz, where none is."""

from collections.abc import Sequence
from typing import Any

from crowd.admission.steps import Step, step
from crowd.models import Exercise
from studies.checks.expected import meets, missed
from studies.checks.units import KnownUnit, Place, known_unit, right_answer
from studies.codebook.actions import merge_in_values
from studies.codebook.carrying import Merge
from studies.errors import Refusal
from studies.kinds import Value
from studies.kinds.follow_ups import prerequisites
from studies.models import Enrolment, Round
from studies.rounds.units import unit_maker
from studies.schema.arrangement import Example
from studies.schema.steps import Quiz
from studies.screens.instructions import render_instructions
from studies.screens.presenting import Lease, present_leases

TRAINING = 0
"""In place of a try's number."""


def examples_of(round: Round, attempt: int) -> Sequence[Example]:
    if attempt == TRAINING:
        return round.spec.training
    return round.spec.quiz.units if round.spec.quiz else ()


def exercise_unit(round: Round, attempt: int, number: int) -> KnownUnit:
    return known_unit(round, exercise_place(attempt, number))


def exercise_place(attempt: int, number: int) -> Place:
    return Place("training" if attempt == TRAINING else "quiz.units", number)


def training_due(enrolment: Enrolment) -> Step | None:
    round = enrolment.round
    last = enrolment.exercises.filter(attempt=TRAINING).last() if round.spec.training else None
    if last and not last.explained:
        return explanation_step(round, last.number, last.value)
    number = last.number + 1 if last else 1
    return exercise_step(round, TRAINING, number) if number <= len(round.spec.training) else None


def quiz_due(enrolment: Enrolment, quiz: Quiz) -> Step | None:
    """Nothing is due once a try has passed, or the last has failed."""
    score = None
    for attempt in range(1, quiz.tries + 1):
        marks = list(enrolment.exercises.filter(attempt=attempt).values_list("correct", flat=True))
        if not marks:
            return quiz_opening(quiz, attempt, score)
        if len(marks) <= len(quiz.units):
            return exercise_step(enrolment.round, attempt, len(marks))
        if (score := sum(marks)) >= quiz.needed:
            break
    return None


def last_score(enrolment: Enrolment) -> int:
    last = enrolment.exercises.last()
    return enrolment.exercises.filter(attempt=last.attempt, correct=True).count() if last else 0


def quiz_opening(quiz: Quiz, attempt: int, score: int | None) -> Step:
    return step(
        "quiz",
        attempt=attempt,
        number=0,
        total=len(quiz.units),
        tries=quiz.tries,
        needed=quiz.needed,
        score=score,
    )


def exercise_step(round: Round, attempt: int, number: int) -> Step:
    examples = examples_of(round, attempt)
    items = exercise_unit(round, attempt, number).items
    keys = [item["id"] for item in items]
    thread = unit_maker(round)(keys).thread if examples[number - 1].items else []
    lease = Lease(attempt * 1000 + number, keys, thread, None if examples[number - 1].items else items)
    (screen,) = present_leases(round.study_id, round.spec, round.seed, [lease])
    return step(
        "training" if attempt == TRAINING else "quiz",
        attempt=attempt,
        number=number,
        total=len(examples),
        assignment={**screen, "id": 0},
    )


def explanation_step(round: Round, number: int, value: Value | None) -> Step:
    unit = exercise_unit(round, TRAINING, number)
    variables, right = round.variables, right_answer(round, unit, value)
    known = {
        *unit.expected,
        *(value or ()),
        *(key for one in unit.expected for key, _ in prerequisites(variables, one)),
    }
    # A follow-up that they never saw, and that nothing is expected of, must not seem to have a right answer.
    made_up = {one.key for one in variables if one.shown_if} - known
    feedback = {
        "correct": meets(unit.expected, value) if unit.expected else None,
        "expected": unit.expected,
        "missed": [key for key in missed(unit.expected, value) if key in value] if value else [],
        "value": {key: part for key, part in right.items() if key not in made_up},
        "html": render_instructions(round.study, round.spec.training[number - 1].explanation),
    }
    return {**exercise_step(round, TRAINING, number), "feedback": feedback}


def record_exercise(enrolment: Enrolment, attempt: int, number: int, value: Value | None) -> None:
    exercise, round = Exercise(enrolment=enrolment, attempt=attempt, number=number), enrolment.round
    if number:
        if value is None:
            raise Refusal("This step needs a value, as an assignment of the round would.")
        unit = exercise_unit(round, attempt, number)
        exercise.value = round.kind.validate(round.spec.settings, unit.items, value)
        exercise.correct = meets(unit.expected, exercise.value)
    exercise.save()


def merge_exercises(round: Round, merge: Merge, **signal: Any) -> None:
    """Their marks stay, since people were let in or sent away by them."""
    merge_in_values(Exercise.objects.filter(enrolment__round=round), merge)
