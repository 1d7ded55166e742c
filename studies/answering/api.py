"""The participant's routes."""

from contextlib import suppress
from typing import Annotated, Any, Literal

from django.db import Error
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel, Field, StringConstraints
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.throttling import AnonRateThrottle
from rest_framework.views import APIView

from studies.answering.admission import TICKET, admission
from studies.answering.answers import Submission
from studies.answering.browsers import browser_with_token, holder_of, pseudonym_for
from studies.answering.exchange import next_work, submit_answer
from studies.answering.history import entered_round, present_entered_round, recent_answers
from studies.answering.joining import participant_with_token, round_with_code
from studies.answering.refusals import translated
from studies.documents.section import Key, Section
from studies.errors import Refusal
from studies.models import Round
from studies.web.api.auth import ParticipantToken
from studies.web.api.base import body

OPTIONAL_TOKEN: Any = [{}, {"participant": []}]


class Joining(Section):
    attributes: dict[Key, Annotated[str, StringConstraints(strip_whitespace=True, max_length=4000)]] = Field(
        default_factory=dict, max_length=50, description="What a recruitment link carries."
    )
    anew: bool = Field(
        False, description="The person has confirmed, after the error `used_before`, that they want in."
    )


class JoinReply(BaseModel):
    token: str
    participant: str = Field(description="The pseudonym.")


class Screen(BaseModel):
    id: int
    round: str
    kind: str
    items: list[dict[str, Any]] = Field(
        description="Each with `id` and `text`, and any `text2`, `target`, `topic`, `image` (`code`, `width`, "
        "`height`) and `context` (a list of `name`, `value`, `link`)."
    )
    thread: list[dict[str, Any]] = Field(
        default_factory=list, description="What it replies to, oldest first."
    )
    suggestion: dict[str, str] | None = Field(
        None, description="Where the round shows a model's suggestions: its `label`, and that label's `name`."
    )
    recode: dict[str, Any] | None = Field(
        None,
        description="If it was sent back for recoding: the `revision` to exceed, its `value` without retired labels, "
        "and how many are `left`.",
    )


class Work(BaseModel):
    state: Literal["working", "waiting", "step", "finished"]
    assignments: list[Screen] = Field(description="All that the participant holds, oldest first.")
    round: dict[str, Any] = Field(description="The current round's `slug`, `version` and `state`.")
    progress: dict[str, int] = Field(description="`done`, and `total`: the most that they can be asked.")
    brief: bool | None = Field(
        None, description="In the state `waiting`: work, the next round or the end comes within a minute."
    )
    step: dict[str, Any] | None = Field(
        None, description="In the state `step`: its `type` and what it shows."
    )
    farewell: dict[str, Any] | None = Field(
        None, description="In the state `finished`: any debriefing and code."
    )


class AnsweredScreen(Screen):
    value: dict[str, Any] | None
    skip: str | None
    revision: int


class History(BaseModel):
    assignments: list[AnsweredScreen]


class ShownRound(BaseModel):
    slug: str
    title: str
    kind: str
    version: int
    state: str
    language: str
    wording: dict[str, Any] = Field(
        description="The screen's `catalogue`, `locale` and `direction`, and the `strings` that the round rewords."
    )
    module: str
    context_module: str | None
    instructions_html: str
    care: dict[str, bool]
    lease_seconds: int
    by_platform: bool
    settings: dict[str, Any]
    codebook_version: int = Field(description="Send it with each answer that is given under these settings.")
    codebook_changes: list[dict[str, Any]] = Field(
        [], description="What has changed, each with its `version`."
    )


class RoundPreview(BaseModel):
    round: ShownRound
    assignments: list[Screen]


class JoinThrottle(AnonRateThrottle):
    """Counts newcomers, by address and link. Nobody who has joined is ever kept from coming back."""

    scope = "join"

    def get_cache_key(self, request: Request, view: APIView) -> str | None:
        if request.auth and holder_of(str(request.auth)):
            return None
        code = view.kwargs["code"]
        link = code if Round.objects.filter(join_code=code).exists() else "unknown"
        return f"{super().get_cache_key(request, view)}_{link}"


class ParticipantView(APIView):
    tag = "work"
    authentication_classes = [ParticipantToken]
    permission_classes = []

    @property
    def token(self) -> str:
        return str(self.request.auth)

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, Refusal):
            exc = translated(exc, self.request.META, self.kwargs.get("code"), self.kwargs.get("assignment"))
        return super().handle_exception(exc)


class JoinView(ParticipantView):
    throttle_classes = [JoinThrottle]

    @extend_schema(request=Joining, responses={201: JoinReply, 200: JoinReply}, auth=OPTIONAL_TOKEN)
    def post(self, request: Request, code: str) -> Response:
        """Enter a round as a new participant or, with a participant's token, as the same person."""
        round, joining = round_with_code(code), body(request, Joining)
        if TICKET in request.COOKIES:
            joining.attributes.setdefault(TICKET, request.COOKIES[TICKET])
        participant, token, new = admission().admit(round, joining.attributes, self.token, anew=joining.anew)
        return Response(
            {"token": token, "participant": pseudonym_for(participant, token)}, 201 if new else 200
        )


class NextView(ParticipantView):
    @extend_schema(request=None, responses=Work)
    def post(self, request: Request) -> Response:
        """All the assignments that the participant holds, topped up."""
        return Response(next_work(self.token))


class AssignmentView(ParticipantView):
    @extend_schema(request=Submission, responses=Work)
    def put(self, request: Request, assignment: int) -> Response:
        """Answer, correct or skip, and get the next work. The reply follows the commit."""
        return Response(submit_answer(self.token, assignment, body(request, Submission)))


class HistoryView(ParticipantView):
    @extend_schema(
        responses=History, parameters=[OpenApiParameter("round", description="By default, the last entered.")]
    )
    def get(self, request: Request) -> Response:
        """The participant's last 50 answers in a round, for going back to correct."""
        participant = participant_with_token(self.token)
        round = entered_round(participant, request.query_params.get("round"))
        return Response({"assignments": recent_answers(participant, round, browser_with_token(self.token))})


class ShownRoundView(ParticipantView):
    @extend_schema(responses=ShownRound)
    def get(self, request: Request, round: str) -> Response:
        """The instructions and settings of a round that the participant has entered."""
        return Response(present_entered_round(participant_with_token(self.token), round))


class Start(JoinReply):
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
