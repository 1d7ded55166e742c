"""The researcher's routes for participants."""

from typing import Any

from drf_spectacular.utils import OpenApiParameter
from pydantic import BaseModel, Field
from rest_framework import serializers
from rest_framework.response import Response

from crowd.models import Ruling
from crowd.participants import actions, queries
from crowd.participants.download import participants_table
from crowd.quality.actions import apply_limits
from crowd.quality.evidence import Evidence
from crowd.quality.flags import EvidenceReader
from studies.answering.names import NameField
from studies.documents.section import Section
from studies.models import Participant, Round, Study
from studies.tables.writing import spreadsheet_csv_lines
from studies.web.api.base import Lines, ResearcherApi, action, download, reads
from studies.web.api.typed import typed


class Exclusion(Section):
    reason: str


class NewlyExcluded(BaseModel):
    excluded: list[str] = Field(description="Pseudonyms.")
    reinstated: list[str] = Field([], description="Present if people whom a limit had excluded count again.")


class PartSerializer(serializers.Serializer[Any]):
    round = serializers.CharField(source="enrolment.round.slug")
    state = serializers.CharField(
        help_text="`joined`, `working`, `away`, `finished`, or `stopped` by an exclusion."
    )
    list = serializers.IntegerField(source="list_number", allow_null=True)
    evidence = typed(Evidence)()
    flags = serializers.ListField(child=serializers.CharField(), source="flag_keys")


class ProfileSerializer(serializers.Serializer[Any]):
    participant = serializers.CharField(source="participant.pseudonym")
    name = NameField(source="participant.pseudonym")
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


def _profile(person: Participant) -> queries.Profile:
    return queries.profiles(person.study, [person])[0]


class ParticipantsApi(ResearcherApi):
    tag = "participants"
    lookups = {"participant": queries.find_participant}

    @reads(
        ProfileSerializer,
        operation_id="participants_list",
        parameters=[
            OpenApiParameter("q", description="Part of a pseudonym or, for owners and curators, of a name."),
            OpenApiParameter("view", enum=queries.VIEWS),
            OpenApiParameter("round", description="Only this round's participants and evidence."),
        ],
    )
    def index(self, study: Study) -> list[queries.Profile]:
        """The study's participants, with the evidence on their work in each round."""
        reader, round = EvidenceReader(), self.asked("round")
        people = queries.find_participants(study, reader, self.asked("q"), self.asked("view"), round)
        return queries.profiles(study, self.page(people), round, reader)

    @download("text/csv")
    def file(self, study: Study) -> Lines:
        """One row for each participant and round, with evidence and attributes."""
        return f"{study.slug}-participants.csv", spreadsheet_csv_lines(*participants_table(study))

    @reads(FullProfileSerializer)
    def read(self, participant: Participant) -> queries.Profile:
        """One participant, with every exclusion and reinstatement."""
        return _profile(participant)

    @action(FullProfileSerializer, log="Stop counting their work and offer their places to others")
    def exclude(self, participant: Participant, exclusion: Exclusion) -> queries.Profile:
        """Nothing is deleted."""
        actions.exclude(participant, exclusion.reason, self.user)
        return _profile(self.get_object())

    @action(FullProfileSerializer, log="Count their work again")
    def reinstate(self, participant: Participant) -> queries.Profile:
        """Answers whose places went to others become surplus."""
        actions.reinstate(participant, self.user)
        return _profile(self.get_object())

    @action(
        log="Hold everyone who has stopped working, drop-outs included, against the round's present limits",
        responses=NewlyExcluded,
    )
    def limit(self, round: Round) -> Response:
        excluded, reinstated = ([one.pseudonym for one in people] for people in apply_limits(round))
        return Response(
            NewlyExcluded(excluded=excluded, reinstated=reinstated).model_dump(exclude_defaults=True)
        )
