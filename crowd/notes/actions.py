"""Leaving a report on a unit or a comment, and marking it as dealt with."""

from crowd.models import Note
from crowd.notes.queries import notes_of
from studies.answering.browsers import browser_with_token
from studies.answering.joining import participant_with_token
from studies.assignment.seats import lock_seats
from studies.db.cursor import write_cursor
from studies.errors import Missing, Refusal, or_missing
from studies.languages.phrases import Phrase
from studies.models import Assignment, Study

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
            holder = theirs.values_list("enrolment", flat=True).first()
            enrolment = or_missing(
                holder, Phrase.of(f"Assignment {assignment} is not one of yours.", "notYours")
            )
        earlier = Note.objects.filter(enrolment=enrolment)
        if same := earlier.filter(assignment=assignment, text=text).first():
            return same
        if earlier.count() >= MOST_NOTES:
            raise Refusal(
                Phrase.of(
                    f"You have sent {MOST_NOTES:,} reports and comments, which is all that a round takes.",
                    "tooManyNotes",
                )
            )
        note = Note.objects.create(enrolment_id=enrolment, assignment_id=assignment, text=text)
        if browser := browser_with_token(token):
            browser.notes.append(note.pk)
            browser.save(update_fields=["notes"])
        return note


def mark_note(study: Study, number: int, *, handled: bool) -> Note:
    if not notes_of(study).filter(pk=number).update(handled=handled):
        raise Missing(f"The study has no report or comment {number}.")
    return notes_of(study).get(pk=number)
