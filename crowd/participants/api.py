"""The researcher's routes for participants."""

from typing import Any

from django.http import StreamingHttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel, Field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from crowd.models import Ruling
from crowd.participants import actions, queries
from crowd.quality.flags import EvidenceReader
from crowd.quality.limits import apply_limits
from studies.documents.section import Section
from studies.models import Participant
from studies.tables.writing import spreadsheet_csv_lines
from studies.web.api.base import ResearcherView, body, stream_download


class Exclusion(Section):
    reason: str


class NewlyExcluded(BaseModel):
    excluded: list[str] = Field(description="Pseudonyms.")
    reinstated: list[str] = Field([], description="Present if people whom a limit had excluded count again.")


class TallySerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField()
    of = serializers.IntegerField()
    share = serializers.FloatField(allow_null=True)


class EvidenceSerializer(serializers.Serializer[Any]):
    answered = serializers.IntegerField(help_text="Checks and repeats included.")
    skipped = serializers.IntegerField()
    median_seconds = serializers.FloatField(allow_null=True)
    checks_wrong = TallySerializer()
    attention_failed = TallySerializer()
    inconsistent = TallySerializer()
    too_fast = TallySerializer()
    straight_lining = TallySerializer()


class PartSerializer(serializers.Serializer[Any]):
    round = serializers.CharField(source="enrolment.round.slug")
    state = serializers.CharField(
        help_text="`joined`, `working`, `away`, `finished`, or `stopped` by an exclusion."
    )
    list = serializers.IntegerField(source="list_number", allow_null=True)
    evidence = EvidenceSerializer()
    flags = serializers.ListField(child=serializers.CharField(), source="flag_keys")


class ProfileSerializer(serializers.Serializer[Any]):
    participant = serializers.CharField(source="participant.pseudonym")
    joined = serializers.DateTimeField(source="participant.created")
    simulated = serializers.BooleanField(source="participant.simulated")
    exclusion = serializers.CharField(source="participant.exclusion", help_text="Empty while they count.")
    condition = serializers.CharField()
    attributes = serializers.DictField()
    rounds = PartSerializer(many=True, source="parts")


class RulingSerializer(serializers.ModelSerializer[Ruling]):
    by = serializers.CharField(allow_null=True)

    class Meta:
        model = Ruling
        fields = ["reason", "automatic", "by", "created"]


class FullProfileSerializer(ProfileSerializer):
    rulings = RulingSerializer(many=True, source="participant.rulings")


@extend_schema(tags=["participants"])
class ParticipantsView(ResearcherView):
    serializer_class = ProfileSerializer

    @extend_schema(
        operation_id="participants_list",
        responses=ProfileSerializer(many=True),
        parameters=[
            OpenApiParameter("q", description="Part of a pseudonym."),
            OpenApiParameter("view", enum=queries.VIEWS),
            OpenApiParameter("round", description="Only this round's participants and evidence."),
        ],
    )
    def get(self, request: Request, study: str) -> Response:
        """The study's participants, with the evidence on their work in each round."""
        found = self.study()
        search, view, round = (request.query_params.get(name, "") for name in ("q", "view", "round"))
        reader = EvidenceReader()
        people = self.paginate_queryset(queries.find_participants(found, reader, search, view, round))
        shown = queries.profiles(found, people or [], round, reader)
        return self.get_paginated_response(ProfileSerializer(shown, many=True).data)


@extend_schema(tags=["participants"])
class ParticipantsFileView(ResearcherView):
    @extend_schema(responses={(200, "text/csv"): str})
    def get(self, request: Request, study: str) -> StreamingHttpResponse:
        """One row for each participant and round, with evidence and attributes."""
        lines = spreadsheet_csv_lines(*queries.participants_table(self.study()))
        return stream_download(lines, f"{study}-participants.csv", "text/csv")


@extend_schema(tags=["participants"])
class OneParticipant(ResearcherView):
    serializer_class = FullProfileSerializer

    def participant(self) -> Participant:
        return queries.find_participant(self.study(), self.kwargs["participant"])

    def profile(self) -> Response:
        person = self.participant()
        return Response(FullProfileSerializer(queries.profiles(person.study, [person])[0]).data)


class ProfileView(OneParticipant):
    def get(self, request: Request, study: str, participant: str) -> Response:
        """One participant, with every exclusion and reinstatement."""
        return self.profile()


class ExcludeView(OneParticipant):
    @extend_schema(request=Exclusion)
    def post(self, request: Request, study: str, participant: str) -> Response:
        """Stop counting their work and offer their places to others. Nothing is deleted."""
        actions.exclude(self.participant(), body(request, Exclusion).reason, self.user)
        return self.profile()


class ReinstateView(OneParticipant):
    @extend_schema(request=None)
    def post(self, request: Request, study: str, participant: str) -> Response:
        """Count their work again. Answers whose places went to others become surplus."""
        actions.reinstate(self.participant(), self.user)
        return self.profile()


@extend_schema(tags=["participants"])
class ApplyLimitsView(ResearcherView):
    @extend_schema(request=None, responses=NewlyExcluded)
    def post(self, request: Request, study: str, round: str) -> Response:
        """Hold everyone who has stopped working, drop-outs included, against the round's present limits."""
        excluded, reinstated = ([one.pseudonym for one in people] for people in apply_limits(self.round()))
        return Response(
            NewlyExcluded(excluded=excluded, reinstated=reinstated).model_dump(exclude_defaults=True)
        )
