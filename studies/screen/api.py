"""Joining and asking for work in one request."""

from contextlib import suppress

from django.db import Error
from drf_spectacular.utils import extend_schema
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from studies.api.work import OPTIONAL_TOKEN, Admission, Joining, JoinView, ShownRound, Work
from studies.errors import Refusal
from studies.work.exchange import next_work
from studies.work.history import present_entered_round
from studies.work.joining import participant_with_token


class Start(Admission):
    work: Work | None = Field(None, description="What `work/next/` gives. If it is missing, ask there.")
    round: ShownRound | None = Field(None, description="The round that the work is in.")


class StartView(JoinView):
    @extend_schema(request=Joining, responses={201: Start, 200: Start}, auth=OPTIONAL_TOKEN)
    def post(self, request: Request, code: str) -> Response:
        """Enter a round and get its first work, which saves a round trip."""
        response = super().post(request, code)
        token = response.data["token"]
        # They have joined, so the token must reach them whatever happens next.
        with suppress(Error, Refusal):
            work = next_work(token)
            round = present_entered_round(participant_with_token(token), work["round"]["slug"])
            response.data |= {"work": work, "round": round}
        return response
