"""Routes for reports and comments: the participant's, and the researcher's."""

from typing import Annotated

from drf_spectacular.utils import extend_schema
from pydantic import BaseModel, Field, StringConstraints
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from crowd.models import Note
from crowd.notes.actions import LONGEST_NOTE, leave_note, mark_note
from crowd.notes.queries import notes_of, with_items
from studies.answering.api import ParticipantView
from studies.answering.names import NameField
from studies.documents.section import Section
from studies.models import Role, Study
from studies.web.api.base import ResearcherApi, action, body, reads


class NewNote(Section):
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_NOTE)]
    assignment: int | None = Field(None, ge=1, lt=2**63, description="The unit reported. None for a comment.")


class NoteReceipt(BaseModel):
    id: int


class Handling(Section):
    handled: bool


class LeaveNoteView(ParticipantView):
    @extend_schema(request=NewNote, responses={201: NoteReceipt})
    def post(self, request: Request) -> Response:
        """Report a unit to the researchers, or leave them a comment."""
        note = body(request, NewNote)
        return Response({"id": leave_note(self.token, note.text, note.assignment).pk}, 201)


class NoteSerializer(serializers.ModelSerializer[Note]):
    participant = serializers.CharField(source="enrolment.participant.pseudonym")
    name = NameField(source="enrolment.participant.pseudonym")
    round = serializers.CharField(source="enrolment.round.slug")
    items = serializers.ListField(child=serializers.DictField(), help_text="Empty for a comment.")
    handled = serializers.BooleanField()

    class Meta:
        model = Note
        fields = ["id", "participant", "name", "round", "text", "items", "handled", "created"]


def _with_items(study: Study, notes: list[Note]) -> list[Note]:
    for note, items in with_items(study, notes):
        vars(note)["items"] = items
    return notes


class NotesApi(ResearcherApi):
    tag = "participants"

    @reads(NoteSerializer)
    def index(self, study: Study) -> list[Note]:
        """Participants' reports on items and their comments, the open ones first."""
        return _with_items(study, self.page(notes_of(study)))

    @action(NoteSerializer, log="Mark a report or comment as dealt with, or as open again", role=Role.CURATOR)
    def mark(self, study: Study, handling: Handling) -> Note:
        return _with_items(study, [mark_note(study, self.kwargs["note"], handled=handling.handled)])[0]
