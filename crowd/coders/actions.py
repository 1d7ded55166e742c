"""Marking a unit for discussion, and taking the mark off."""

from typing import Annotated, Any

from pydantic import Field, StringConstraints

from crowd.coders.access import own_assignment
from crowd.models import Mark, Recruit
from studies.assignment.seats import lock_seats
from studies.db.batches import batches
from studies.db.cursor import write_cursor
from studies.documents.section import Section
from studies.errors import Conflict
from studies.items.removed import Removal
from studies.languages.phrases import phrase
from studies.models import Assignment

LONGEST_NOTE = 2000


class Marking(Section):
    note: Annotated[str, StringConstraints(strip_whitespace=True, max_length=LONGEST_NOTE)] = Field(
        "", description="Researchers read it at once, and the team once the item is opened for discussion."
    )


def mark_for_discussion(coder: Recruit, assignment: int, marking: Marking) -> Mark:
    """It need not be answered yet. A check takes a mark like any unit, or the refusal would give it away."""
    with write_cursor() as cursor:
        # A removal or a withdrawal takes this lock before it erases the marks.
        lock_seats(cursor, coder.participant.digest if coder.participant else "", or_none=True)
        marked = _first_showing(own_assignment(coder, assignment))
        if not marked.enrolment.round.can_be_discussed:
            raise Conflict(phrase("notDiscussed"))
        return Mark.objects.update_or_create(assignment=marked, defaults={"note": marking.note})[0]


def unmark(coder: Recruit, assignment: int) -> None:
    Mark.objects.filter(assignment=_first_showing(own_assignment(coder, assignment))).delete()


def mark_on(coder: Recruit, assignment: int) -> Mark | None:
    return Mark.objects.filter(assignment=_first_showing(own_assignment(coder, assignment))).first()


def erase_marks(removal: Removal, **signal: Any) -> None:
    """Their notes may quote the item."""
    for change in removal.rounds:
        for units in batches(change.units, 500):
            Mark.objects.filter(assignment__unit__in=units).delete()


def _first_showing(assignment: Assignment) -> Assignment:
    """A repeat shares the mark of the answer that it repeats."""
    if assignment.purpose != Assignment.Purpose.REPEAT:
        return assignment
    same = Assignment.objects.filter(enrolment=assignment.enrolment_id, unit=assignment.unit_id)
    return same.filter(purpose=Assignment.Purpose.WORK).first() or assignment
