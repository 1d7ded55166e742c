"""An invited coder's routes. They take the participant's token."""

from dataclasses import dataclass
from functools import cached_property

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from crowd.coders.access import coder_with_token, enrolment_in
from crowd.coders.actions import Marking, mark_for_discussion, mark_on, unmark
from crowd.coders.queries import (
    AnswerSearch,
    OwnAnswer,
    OwnAnswers,
    OwnRound,
    link_to,
    own_answer,
    own_answers,
    own_rounds,
)
from crowd.models import Recruit
from studies.answering.api import ParticipantView
from studies.answering.history import entered_round
from studies.answering.joining import participant_with_token
from studies.documents.reading import validated
from studies.web.api.base import body, query_parameters
from studies.web.api.typed import typed


@dataclass
class CoderHome:
    name: str
    link: str
    """The path of their home page."""
    rounds: list[OwnRound]


@dataclass
class MarkState:
    marked: bool
    note: str


class OwnAnswersSerializer(serializers.Serializer[OwnAnswers]):
    results = typed(OwnAnswer)(many=True, help_text="The unit that they were given last comes first.")
    next_page = serializers.IntegerField(allow_null=True)


class CoderView(ParticipantView):
    @cached_property
    def coder(self) -> Recruit:
        return coder_with_token(self.token)

    def reply(self, result: object) -> Response:
        shape: type = type(result)
        return Response(typed(shape)(result).data)


class HomeView(CoderView):
    @extend_schema(responses=typed(CoderHome))
    def get(self, request: Request) -> Response:
        """An invited coder's rounds, with their progress."""
        link = link_to(self.coder, entered_round(participant_with_token(self.token)), "coder-home")
        return self.reply(CoderHome(self.coder.identifier, link, own_rounds(self.coder)))


class OwnAnswersView(CoderView):
    @extend_schema(responses=OwnAnswersSerializer, parameters=query_parameters(AnswerSearch))
    def get(self, request: Request, round: str) -> Response:
        """All of an invited coder's own answers in a round."""
        enrolment = enrolment_in(self.coder, round)
        found = own_answers(enrolment, validated(AnswerSearch, request.query_params.dict()))
        return Response(OwnAnswersSerializer(found).data)


class OwnAnswerView(CoderView):
    @extend_schema(responses=typed(OwnAnswer))
    def get(self, request: Request, assignment: int) -> Response:
        """One of an invited coder's own answers, with all that its screen shows."""
        return self.reply(own_answer(self.coder, assignment))


class MarkView(CoderView):
    @extend_schema(responses=typed(MarkState))
    def get(self, request: Request, assignment: int) -> Response:
        """Whether an invited coder has marked this unit for discussion."""
        mark = mark_on(self.coder, assignment)
        return self.reply(MarkState(mark is not None, mark.note if mark else ""))

    @extend_schema(request=Marking, responses=typed(MarkState))
    def put(self, request: Request, assignment: int) -> Response:
        """Mark the unit for discussion, or change the note."""
        return self.reply(
            MarkState(True, mark_for_discussion(self.coder, assignment, body(request, Marking)).note)
        )

    @extend_schema(responses={200: typed(MarkState)})
    def delete(self, request: Request, assignment: int) -> Response:
        """Take the mark off."""
        unmark(self.coder, assignment)
        return self.reply(MarkState(False, ""))
