"""Routes for withdrawals: the participant's, and the researcher's."""

from datetime import datetime

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from pydantic import BaseModel, Field
from rest_framework.request import Request
from rest_framework.response import Response

from crowd.participants.queries import find_participant
from crowd.withdrawals.actions import withdraw_for, withdraw_with_token
from crowd.withdrawals.queries import TracedWithdrawal, with_releases
from studies.answering.api import ParticipantView
from studies.documents.section import Section
from studies.models import Participant, Study
from studies.web.api.base import ResearcherApi, action, reads


class Withdrawn(BaseModel):
    participant: str = Field(description="The pseudonym, which is all that remains.")
    created: datetime
    partly: bool = Field(description="Another browser has used the same platform id, and what it gave stays.")


class Erasure(Section):
    confirm: str = Field(description="The participant's pseudonym.")


class WithdrawView(ParticipantView):
    @extend_schema(request=None, responses=Withdrawn)
    def post(self, request: Request) -> Response:
        """Leave the study and erase all that one gave it. The token stops working."""
        name, partly = withdraw_with_token(self.token)
        return Response({"participant": name, "created": timezone.now(), "partly": partly})


class WithdrawalsApi(ResearcherApi):
    tag = "participants"
    lookups = {"participant": find_participant}

    @reads()
    def index(self, study: Study) -> list[TracedWithdrawal]:
        """Who withdrew, the latest first."""
        return with_releases(study, self.page(study.withdrawals.all()))

    @action(log="Erase a person who has asked for it")
    def erase(self, participant: Participant, erasure: Erasure) -> TracedWithdrawal:
        """This cannot be undone."""
        withdrawal = withdraw_for(participant, erasure.confirm)
        return with_releases(withdrawal.study, [withdrawal])[0]
