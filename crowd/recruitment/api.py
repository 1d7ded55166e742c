"""Recruitment, consent records and invitations in the API."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import Field
from rest_framework import serializers
from rest_framework.response import Response

from crowd.admission.steps.consent import consent_forms, consent_records
from crowd.models import ConsentForm, ConsentRecord, Exercise, Recruit, Visit
from crowd.recruitment.invitations import invite_annotators, personal_link, revoke_invitation
from crowd.recruitment.queries import (
    RecruitmentSummary,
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
from studies.models import Participant, Role, Study
from studies.tables.writing import spreadsheet_csv_lines
from studies.web.api.base import (
    DetailView,
    Lines,
    ListView,
    ResearcherView,
    action,
    download,
)
from studies.web.api.typed import typed
from studies.web.audit import record_as
from studies.web.links import join_url

ROUND_PARAMETER = OpenApiParameter(
    "round", description="Where personal links lead. By default, the first open round."
)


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


class SummaryView(DetailView):
    """How many came, how their visits ended, and the pay per hour that the median time implies."""

    serializer_class = typed(RecruitmentSummary)

    def get_object(self) -> RecruitmentSummary:
        return summarise_recruitment(self.study())


class VisitsView(ListView):
    """Each participant's outcome, with its reason."""

    serializer_class = VisitSerializer

    def get_queryset(self) -> QuerySet[Participant]:
        return visitors_of(self.study())


class ExercisesView(ListView):
    """The answers given in the round's training (attempt 0) and at each try of its quiz."""

    serializer_class = ExerciseSerializer

    def get_queryset(self) -> QuerySet[Exercise]:
        given = Exercise.objects.filter(enrolment__round=self.round(), number__gt=0)
        return given.select_related("enrolment__participant")


class ConsentFormsView(ListView):
    """Every wording of the consent that somebody was shown."""

    serializer_class = ConsentFormSerializer

    def get_queryset(self) -> QuerySet[ConsentForm]:
        return consent_forms(self.study())


class ConsentRecordsView(ListView):
    """Who agreed to which version, or declined it, and when."""

    serializer_class = ConsentRecordSerializer

    def get_queryset(self) -> QuerySet[ConsentRecord]:
        return consent_records(self.study())


class ConsentFileView(ResearcherView):
    @download("text/csv")
    def get(self, study: Study) -> Lines:
        """The record of consent, for a spreadsheet."""
        rows = stream_rows(
            consent_records(study), "participant__pseudonym", "form__version", "agreed", "created"
        )
        lines = spreadsheet_csv_lines(["participant", "version", "agreed", "created"], rows)
        return f"{study.slug}-consent.csv", lines


@extend_schema(parameters=[ROUND_PARAMETER])
class RecruitsView(ListView):
    """Read the recruitment table, which links pseudonyms to people."""

    read_role = Role.OWNER
    serializer_class = RecruitSerializer

    def get_serializer_context(self) -> dict[str, Any]:
        if getattr(self, "swagger_fake_view", False):
            return {}
        study = self.study()
        round = entry_round(study, self.asked("round"))
        return {"link": join_url(self.request, round) if round and may_share_links(self.user, study) else ""}

    def get_queryset(self) -> QuerySet[Recruit]:
        record_as(self.request, "get", "Read the recruitment table, which links pseudonyms to people")
        return recruits_of(self.study())

    @action(Invitees, log="Invite annotators by name", status=201, reply=InvitedAnnotatorsSerializer)
    def post(self, study: Study, invitees: Invitees) -> Response:
        """Each gets a personal link, which the owner sends them."""
        context = self.get_serializer_context()
        invited = {"results": invite_annotators(study, invitees.names)}
        return Response(InvitedAnnotatorsSerializer(invited, context=context).data, 201)


class RecruitView(ResearcherView):
    @action(log="Revoke an invitation", status=204)
    def delete(self, study: Study) -> None:
        """The person's answers stay."""
        revoke_invitation(study, self.kwargs["recruit"])
