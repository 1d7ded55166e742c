"""Recruitment, consent records and invitations in the API."""

from typing import Any

from drf_spectacular.utils import OpenApiParameter
from pydantic import Field
from rest_framework import serializers
from rest_framework.response import Response

from crowd.models import ConsentForm, ConsentRecord, Exercise, Recruit, Visit
from crowd.recruitment import queries
from crowd.recruitment.actions import invite_annotators, personal_link, revoke_invitation
from studies.access import may_share_links
from studies.db.bulk import stream_rows
from studies.documents.section import Section
from studies.models import Role, Round, Study
from studies.tables.writing import spreadsheet_csv_lines
from studies.web.addresses import join_url
from studies.web.api.base import Lines, ResearcherApi, action, download, reads
from studies.web.audit import record_as

ROUND_PARAMETER = OpenApiParameter(
    "round", description="Where personal links lead. By default, the first open round."
)


class Invitees(Section):
    names: list[str] = Field(
        description="Whatever tells owners and curators who is who. One name is one person."
    )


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
        return queries.outcome_of(recruit)

    def get_link(self, recruit: Recruit) -> str | None:
        return personal_link(recruit, self.context["link"])


class InvitedAnnotatorsSerializer(serializers.Serializer[Any]):
    results = RecruitSerializer(many=True)


class VisitSerializer(serializers.ModelSerializer[Visit]):
    participant = serializers.CharField()

    class Meta:
        model = Visit
        fields = ["participant", "warned", "outcome", "reason", "ended"]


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


class RecruitmentApi(ResearcherApi):
    tag = "recruitment"

    @reads()
    def summary(self, study: Study) -> queries.RecruitmentSummary:
        """How many came, how their visits ended, and the pay per hour that the median time implies."""
        return queries.summarise_recruitment(study)

    @reads(VisitSerializer)
    def visits(self, study: Study) -> list[Visit]:
        """Each participant's outcome, with its reason."""
        return [queries.visit_of(person) for person in self.page(queries.visitors_of(study))]

    @reads(ExerciseSerializer)
    def exercises(self, round: Round) -> list[Exercise]:
        """The answers given in the round's training (attempt 0) and at each try of its quiz."""
        given = Exercise.objects.filter(enrolment__round=round, number__gt=0)
        return self.page(given.select_related("enrolment__participant"))

    @reads(ConsentFormSerializer)
    def wordings(self, study: Study) -> list[ConsentForm]:
        """Every wording of the consent that somebody was shown."""
        return self.page(queries.consent_forms(study))

    @reads(ConsentRecordSerializer)
    def consents(self, study: Study) -> list[ConsentRecord]:
        """Who agreed to which version, or declined it, and when."""
        return self.page(queries.consent_records(study))

    @download("text/csv")
    def consent_file(self, study: Study) -> Lines:
        """The record of consent, for a spreadsheet."""
        rows = stream_rows(
            queries.consent_records(study), "participant__pseudonym", "form__version", "agreed", "created"
        )
        lines = spreadsheet_csv_lines(["participant", "version", "agreed", "created"], rows)
        return f"{study.slug}-consent.csv", lines

    def with_links(self, study: Study) -> dict[str, str]:
        """The context in which `RecruitSerializer` makes personal links."""
        round = queries.entry_round(study, self.asked("round"))
        return {"link": join_url(self.request, round) if round and may_share_links(self.user, study) else ""}

    @reads(role=Role.OWNER, responses=RecruitSerializer(many=True), parameters=[ROUND_PARAMETER])
    def recruits(self, study: Study) -> Response:
        """Read the recruitment table, which links pseudonyms to people."""
        record_as(self.request, "get", "Read the recruitment table, which links pseudonyms to people")
        shown = RecruitSerializer(
            self.page(queries.recruits_of(study)), many=True, context=self.with_links(study)
        )
        return self.get_paginated_response(shown.data)

    @action(
        InvitedAnnotatorsSerializer, log="Invite annotators by name", status=201, parameters=[ROUND_PARAMETER]
    )
    def invite(self, study: Study, invitees: Invitees) -> Response:
        """Each gets a personal link, which the owner sends them."""
        context = self.with_links(study)
        invited = {"results": invite_annotators(study, invitees.names)}
        return Response(InvitedAnnotatorsSerializer(invited, context=context).data, 201)

    @action(log="Revoke an invitation")
    def revoke(self, study: Study) -> None:
        """The person's answers stay."""
        revoke_invitation(study, self.kwargs["recruit"])
