"""Routes for withdrawals: the participant's, and the researcher's."""

from datetime import datetime
from typing import Any

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from pydantic import BaseModel, Field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from crowd.admission.browsers import withdraw_with_token
from crowd.participants.api import OneParticipant
from crowd.withdrawals.actions import withdraw_for
from crowd.withdrawals.queries import with_releases
from studies.answering.api import ParticipantView
from studies.documents.section import Section
from studies.web.api.base import ResearcherView, body


class Withdrawn(BaseModel):
    participant: str = Field(description="The pseudonym, which is all that remains.")
    created: datetime
    partly: bool = Field(description="Another browser has used the same platform id, and what it gave stays.")


class Erasure(Section):
    confirm: str = Field(description="The participant's pseudonym.")


class WithdrawalSerializer(serializers.Serializer[Any]):
    participant = serializers.CharField()
    created = serializers.DateTimeField()
    releases = serializers.ListField(
        child=serializers.IntegerField(), help_text="Those that held their data."
    )


class WithdrawView(ParticipantView):
    @extend_schema(request=None, responses=Withdrawn)
    def post(self, request: Request) -> Response:
        """Leave the study and erase all that one gave it. The token stops working."""
        name, partly = withdraw_with_token(self.token)
        return Response({"participant": name, "created": timezone.now(), "partly": partly})


@extend_schema(tags=["participants"])
class WithdrawalsView(ResearcherView):
    serializer_class = WithdrawalSerializer

    @extend_schema(responses=WithdrawalSerializer(many=True))
    def get(self, request: Request, study: str) -> Response:
        """Who withdrew, the latest first."""
        found = self.study()
        rows = with_releases(found, self.paginate_queryset(found.withdrawals.all()) or [])
        return self.get_paginated_response(WithdrawalSerializer(rows, many=True).data)


class WithdrawForView(OneParticipant):
    @extend_schema(request=Erasure, responses=WithdrawalSerializer)
    def post(self, request: Request, study: str, participant: str) -> Response:
        """Erase a person who has asked for it. This cannot be undone."""
        withdrawal = withdraw_for(self.participant(), body(request, Erasure).confirm)
        return Response(WithdrawalSerializer(with_releases(withdrawal.study, [withdrawal])[0]).data)
