"""What participants tell the researchers: reports on units, and comments."""

from collections.abc import Sequence

from django.db.models import QuerySet

from crowd.models import Note
from studies.answering.browsers import browser_with_token
from studies.answering.joining import participant_with_token
from studies.assignment.seats import lock_seats
from studies.db.cursor import write_cursor
from studies.errors import Missing, Refusal
from studies.kinds import ShownItem
from studies.models import Assignment, Study, Unit
from studies.screens.presenting import load_items

LONGEST_NOTE = 2000
MOST_NOTES = 1000
"""Per participant and round."""


def leave_note(token: str, text: str, assignment: int | None = None) -> Note:
    """Report a unit of one's own or, with none, comment on the study. Sending it twice changes nothing."""
    with write_cursor() as cursor:
        seats = [seat.id for seat in lock_seats(cursor, participant_with_token(token).digest)]
        enrolment = seats[0]
        if assignment is not None:
            theirs = Assignment.objects.filter(pk=assignment, enrolment__in=seats)
            if (holder := theirs.values_list("enrolment", flat=True).first()) is None:
                raise Missing(f"Assignment {assignment} is not one of yours.")
            enrolment = holder
        earlier = Note.objects.filter(enrolment=enrolment)
        if same := earlier.filter(assignment=assignment, text=text).first():
            return same
        if earlier.count() >= MOST_NOTES:
            raise Refusal(
                f"You have sent {MOST_NOTES:,} reports and comments, which is all that a round takes."
            )
        note = Note.objects.create(enrolment_id=enrolment, assignment_id=assignment, text=text)
        if browser := browser_with_token(token):
            browser.notes.append(note.pk)
            browser.save(update_fields=["notes"])
        return note


def notes_of(study: Study) -> QuerySet[Note]:
    """The open ones first, the newest in front."""
    notes = Note.objects.filter(enrolment__round__study=study)
    return notes.select_related("enrolment__participant", "enrolment__round", "assignment__unit")


def mark_note(study: Study, number: int, *, handled: bool) -> Note:
    if not notes_of(study).filter(pk=number).update(handled=handled):
        raise Missing(f"The study has no report or comment {number}.")
    return notes_of(study).get(pk=number)


def items_shown(study: Study, units: Sequence[Unit]) -> dict[int, list[ShownItem]]:
    """The items of these units by unit id, in one query."""
    items = load_items(study.pk, (key for unit in units if not unit.own_items for key in unit.items))
    return {unit.pk: unit.own_items or [items[key] for key in unit.items] for unit in units}


def with_items(study: Study, notes: Sequence[Note]) -> list[tuple[Note, list[ShownItem]]]:
    """Each note with the items that it reports."""
    shown = items_shown(study, [note.assignment.unit for note in notes if note.assignment])
    return [(note, shown[note.assignment.unit_id] if note.assignment else []) for note in notes]
