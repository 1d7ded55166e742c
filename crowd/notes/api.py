"""Routes for reports and comments: the participant's, and the researcher's."""

from typing import Annotated, Any

from drf_spectacular.utils import extend_schema
from pydantic import BaseModel, Field, StringConstraints
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from crowd.models import Note
from crowd.notes.actions import LONGEST_NOTE, leave_note, mark_note
from crowd.notes.queries import notes_of, with_items
from studies.answering.api import ParticipantView
from studies.documents.section import Section
from studies.kinds import ShownItem
from studies.models import Role
from studies.web.api.base import ResearcherView, body


class NewNote(Section):
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_NOTE)]
    assignment: int | None = Field(None, ge=1, lt=2**63, description="The unit reported. None for a comment.")


class NoteReceipt(BaseModel):
    id: int


class Handling(Section):
    handled: bool


class NoteSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    participant = serializers.CharField()
    round = serializers.CharField()
    text = serializers.CharField()
    items = serializers.ListField(child=serializers.DictField(), help_text="Empty for a comment.")
    handled = serializers.BooleanField()
    created = serializers.DateTimeField()


def _described(note: Note, items: list[ShownItem]) -> dict[str, Any]:
    place = {"participant": note.enrolment.participant.pseudonym, "round": note.enrolment.round.slug}
    return NoteSerializer({**vars(note), **place, "items": items}).data


class LeaveNoteView(ParticipantView):
    @extend_schema(request=NewNote, responses={201: NoteReceipt})
    def post(self, request: Request) -> Response:
        """Report a unit to the researchers, or leave them a comment."""
        note = body(request, NewNote)
        return Response({"id": leave_note(self.token, note.text, note.assignment).pk}, 201)


@extend_schema(tags=["participants"])
class NotesView(ResearcherView):
    serializer_class = NoteSerializer

    @extend_schema(responses=NoteSerializer(many=True))
    def get(self, request: Request, study: str) -> Response:
        """Participants' reports on items and their comments, the open ones first."""
        found = self.study()
        notes = with_items(found, self.paginate_queryset(notes_of(found)) or [])
        return self.get_paginated_response([_described(*note) for note in notes])


@extend_schema(tags=["participants"])
class NoteView(ResearcherView):
    serializer_class = NoteSerializer
    write_role = Role.CURATOR

    @extend_schema(request=Handling)
    def put(self, request: Request, study: str, note: int) -> Response:
        """Mark a report or comment as dealt with, or as open again."""
        found = self.study()
        marked = mark_note(found, note, handled=body(request, Handling).handled)
        return Response(_described(*with_items(found, [marked])[0]))
