"""What participants said of removed items outside their answers: in reports on units, in training and in quizzes."""

from typing import Any

from django.db.models import QuerySet

from crowd.admission.exercises import TRAINING
from crowd.models import Exercise, Note
from studies.db.batches import batches
from studies.items.removed import Removal


def erase_notes_and_exercises(removal: Removal, **signal: Any) -> None:
    for change in removal.rounds:
        # A report may well repeat the very words for which its item is removed.
        for units in batches(change.units, 500):
            Note.objects.filter(assignment__unit__in=units).delete()
        done = Exercise.objects.filter(enrolment__round=change.round)
        _close_gaps(done.filter(attempt=TRAINING), change.training)
        _close_gaps(done.exclude(attempt=TRAINING), change.quiz)


def _close_gaps(exercises: QuerySet[Exercise], lost: list[int]) -> None:
    """An exercise is numbered as its example is, and the examples have moved up."""
    if lost:
        exercises.filter(number__in=lost).delete()
        for number in sorted(set(exercises.filter(number__gt=min(lost)).values_list("number", flat=True))):
            exercises.filter(number=number).update(number=number - sum(gap < number for gap in lost))
