"""Recruitment, consent records and invitations in the API."""

from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel, Field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from crowd.admission.steps.consent import consent_forms, consent_records
from crowd.models import ConsentForm, ConsentRecord, Exercise, Recruit, Visit
from crowd.recruitment.invitations import invite_annotators, personal_link, revoke_invitation
from crowd.recruitment.queries import (
    entry_round,
    outcome_of,
    recruits_of,
    summarise_recruitment,
    visit_of,
    visitors_of,
)
from studies.access import may_share_links
from studies.db.bulk import stream_rows
from studies.documents.section import Section
from studies.models import Role
from studies.tables.writing import spreadsheet_csv_lines
from studies.web.api.base import ResearcherView, body, stream_download
from studies.web.audit import note
from studies.web.links import join_url

ROUND_PARAMETER = OpenApiParameter(
    "round", description="Where personal links lead. By default, the first open round."
)


class Estimate(BaseModel):
    value: float | None
    low: float | None
    high: float | None
    n: int
    undefined: str | None


class HourlyPay(BaseModel):
    median_seconds: Estimate
    hourly_cents: Estimate
    min_hourly_cents: int | None
    underpaid: bool
    currency: str | None


class RecruitmentSummary(BaseModel):
    source: str
    joined: int
    outcomes: dict[str, int]
    pay: HourlyPay


class Invitees(Section):
    names: list[str] = Field(description="Whatever tells the owners who is who.")


class RecruitSerializer(serializers.ModelSerializer[Recruit]):
    participant = serializers.CharField(source="participant.pseudonym", allow_null=True, default=None)
    outcome = serializers.SerializerMethodField()
    link = serializers.SerializerMethodField()
    payee = serializers.CharField(help_text="Their name in an order.")

    class Meta:
        model = Recruit
        fields = [
            "id",
            "source",
            "identifier",
            "participant",
            "outcome",
            "status",
            "link",
            "revoked",
            "withdrawn",
            "payee",
            "created",
        ]

    def get_outcome(self, recruit: Recruit) -> str:
        return outcome_of(recruit)

    def get_link(self, recruit: Recruit) -> str | None:
        return personal_link(recruit, self.context["link"])


class InvitedAnnotatorsSerializer(serializers.Serializer[Any]):
    results = RecruitSerializer(many=True)


class VisitSerializer(serializers.ModelSerializer[Visit]):
    participant = serializers.CharField()

    class Meta:
        model = Visit
        fields = ["participant", "warned", "outcome", "reason", "ended"]

    def to_representation(self, instance: Any) -> dict[str, Any]:
        return super().to_representation(visit_of(instance))


class ConsentFormSerializer(serializers.ModelSerializer[ConsentForm]):
    agreed = serializers.IntegerField()
    declined = serializers.IntegerField()

    class Meta:
        model = ConsentForm
        fields = ["version", "text", "created", "agreed", "declined"]


class ConsentRecordSerializer(serializers.ModelSerializer[ConsentRecord]):
    participant = serializers.CharField()
    version = serializers.IntegerField(source="form.version")

    class Meta:
        model = ConsentRecord
        fields = ["participant", "version", "agreed", "created"]


class ExerciseSerializer(serializers.ModelSerializer[Exercise]):
    participant = serializers.CharField(source="enrolment.participant")

    class Meta:
        model = Exercise
        fields = ["participant", "attempt", "number", "value", "correct", "created"]


@extend_schema(tags=["recruitment"])
class SummaryView(ResearcherView):
    @extend_schema(responses=RecruitmentSummary)
    def get(self, request: Request, study: str) -> Response:
        """How many came, how their visits ended, and the pay per hour that the median time implies."""
        return Response(summarise_recruitment(self.study()))


@extend_schema(tags=["recruitment"])
class VisitsView(ResearcherView):
    serializer_class = VisitSerializer

    @extend_schema(responses=VisitSerializer(many=True))
    def get(self, request: Request, study: str) -> Response:
        """Each participant's outcome, with its reason."""
        return self.page(visitors_of(self.study()))


@extend_schema(tags=["recruitment"])
class ExercisesView(ResearcherView):
    serializer_class = ExerciseSerializer

    @extend_schema(responses=ExerciseSerializer(many=True))
    def get(self, request: Request, study: str, round: str) -> Response:
        """The answers given in the round's training (attempt 0) and at each try of its quiz."""
        given = Exercise.objects.filter(enrolment__round=self.round(), number__gt=0)
        return self.page(given.select_related("enrolment__participant"))


@extend_schema(tags=["recruitment"])
class ConsentFormsView(ResearcherView):
    serializer_class = ConsentFormSerializer

    @extend_schema(responses=ConsentFormSerializer(many=True))
    def get(self, request: Request, study: str) -> Response:
        """Every wording of the consent that somebody was shown."""
        return self.page(consent_forms(self.study()))


@extend_schema(tags=["recruitment"])
class ConsentRecordsView(ResearcherView):
    serializer_class = ConsentRecordSerializer

    @extend_schema(responses=ConsentRecordSerializer(many=True))
    def get(self, request: Request, study: str) -> Response:
        """Who agreed to which version, or declined it, and when."""
        return self.page(consent_records(self.study()))


@extend_schema(tags=["recruitment"])
class ConsentFileView(ResearcherView):
    @extend_schema(responses={(200, "text/csv"): str})
    def get(self, request: Request, study: str) -> Any:
        """The record of consent, for a spreadsheet."""
        records = stream_rows(
            consent_records(self.study()), "participant__pseudonym", "form__version", "agreed", "created"
        )
        lines = spreadsheet_csv_lines(["participant", "version", "agreed", "created"], records)
        return stream_download(lines, f"{study}-consent.csv", "text/csv")


@extend_schema(tags=["recruitment"], parameters=[ROUND_PARAMETER])
class RecruitsView(ResearcherView):
    read_role = Role.OWNER
    serializer_class = RecruitSerializer

    def get_serializer_context(self) -> dict[str, Any]:
        if getattr(self, "swagger_fake_view", False):
            return {}
        study = self.study()
        round = entry_round(study, self.request.query_params.get("round", ""))
        return {"link": join_url(self.request, round) if round and may_share_links(self.user, study) else ""}

    @extend_schema(responses=RecruitSerializer(many=True))
    def get(self, request: Request, study: str) -> Response:
        """Read the recruitment table, which links pseudonyms to people."""
        note(request)
        return self.page(recruits_of(self.study()))

    @extend_schema(request=Invitees, responses={201: InvitedAnnotatorsSerializer})
    def post(self, request: Request, study: str) -> Response:
        """Invite annotators by name. Each gets a personal link, which the owner sends them."""
        context = self.get_serializer_context()
        invited = invite_annotators(self.study(), body(request, Invitees).names)
        return Response({"results": RecruitSerializer(invited, many=True, context=context).data}, 201)


@extend_schema(tags=["recruitment"])
class RecruitView(ResearcherView):
    serializer_class = RecruitSerializer

    def delete(self, request: Request, study: str, recruit: int) -> Response:
        """Revoke an invitation. The person's answers stay."""
        revoke_invitation(self.study(), recruit)
        return Response(status=204)
