"""Rounds in the API: their state, instructions and answers."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from studies.access import may_share_links
from studies.answering.api import RoundPreview
from studies.answering.chains import opens_with
from studies.items.api import StandingAnswerSerializer
from studies.items.queries import commented_answers
from studies.jobs.api import JobSerializer
from studies.models import Answer, Instructions, Job, Round
from studies.observations import answer_records
from studies.rounds.actions import add_new_items, close_round, open_round, pause_round, preview_assignments
from studies.rounds.progress import RoundProgress, measure_progress
from studies.screens.presenting import present_round
from studies.shortfalls.queries import Shortfall, find_shortfalls
from studies.tables.writing import jsonl_lines
from studies.web.api.base import DetailView, Lines, ListView, ResearcherView, action, download
from studies.web.api.typed import typed
from studies.web.links import join_url


class RoundSerializer(serializers.Serializer[Any]):
    slug = serializers.CharField(source="round.slug")
    title = serializers.CharField(source="round.title")
    kind = serializers.CharField(source="round.kind.name")
    state = serializers.ChoiceField(Round.State.choices, source="round.state")
    join_code = serializers.CharField(
        allow_null=True, help_text="Null for a draft, and for all but owners with a token that may write."
    )
    join_url = serializers.CharField(allow_null=True)
    closed_by = serializers.DictField(
        source="round.closed_by",
        allow_null=True,
        help_text="If it closed by itself: the `rule`, its `limit`, what was `reached`, and the `reason`.",
    )
    progress = typed(RoundProgress)()
    shortfalls = typed(Shortfall)(
        many=True,
        required=False,
        help_text="Why it cannot finish with the people who have joined, by quota group. Not in the list of rounds.",
    )
    opened_with = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        help_text="On opening: the later rounds that opened too.",
    )
    job = JobSerializer(required=False, help_text="Present while units are being built.")


class InstructionsSerializer(serializers.ModelSerializer[Instructions]):
    class Meta:
        model = Instructions
        fields = ["version", "text", "created"]


class RoundRoute(ResearcherView):
    serializer_class = RoundSerializer

    def complete(self, page: Sequence[Round]) -> list[dict[str, Any]]:
        progress, may_share = measure_progress(page), may_share_links(self.user, self.study())
        return [
            {
                "round": round,
                "join_code": round.join_code if round.opened and may_share else None,
                "join_url": join_url(self.request, round) if round.opened and may_share else None,
                "progress": progress[round.pk],
            }
            for round in page
        ]

    def in_full(self, round: Round, job: Job | None = None) -> dict[str, Any]:
        return (
            self.complete([round])[0] | {"shortfalls": find_shortfalls(round)} | ({"job": job} if job else {})
        )

    def get_object(self) -> dict[str, Any]:
        return self.in_full(self.round())


class RoundsView(RoundRoute, ListView):
    """The study's rounds with their progress."""

    def get_queryset(self) -> QuerySet[Round]:
        return self.study().rounds.all()


class RoundView(RoundRoute, DetailView):
    """A round's state, link and progress."""


class OpenView(RoundRoute):
    @action(log="Open or resume the round")
    def post(self, round: Round) -> dict[str, Any]:
        """For an open round, this gives the same link again.

        The drafts that a draft leads on to open with it.
        """
        later = [one.slug for one in opens_with(round)]
        return self.in_full(round, open_round(round)) | {"opened_with": later}


class AddItemsView(RoundRoute):
    @action(log="Let the items uploaded since the round opened join it")
    def post(self, round: Round) -> dict[str, Any]:
        return self.in_full(round, add_new_items(round))


class PauseView(RoundRoute):
    @action(log="Hand out no more units until the round is opened again")
    def post(self, round: Round) -> None:
        pause_round(round)


class CloseView(RoundRoute):
    @action(log="End the collection")
    def post(self, round: Round) -> None:
        """Answers that arrive afterwards are kept as surplus."""
        close_round(round)


class PreviewView(ResearcherView):
    @extend_schema(responses=RoundPreview)
    def get(self, request: Request, study: str, round: str) -> Response:
        """The round and a few units as annotators get them. Nothing is stored."""
        found = self.round()
        return Response({"round": present_round(found), "assignments": preview_assignments(found)})


class InstructionsView(ListView):
    """Every version of the round's instructions."""

    serializer_class = InstructionsSerializer

    def get_queryset(self) -> QuerySet[Instructions]:
        return self.round().instruction_versions.all()


class AnswersView(ResearcherView):
    skips = False

    @download("application/jsonl")
    def get(self, round: Round) -> Lines:
        """One JSON line per standing answer (or skip), surplus and excluded ones included and marked."""
        name = f"{round.study.slug}-{round.slug}-{'skips' if self.skips else 'answers'}.jsonl"
        return name, jsonl_lines(answer_records(round, skips=self.skips))


class CommentsView(ListView):
    """The answers in which a free-text question was filled in, newest first."""

    serializer_class = StandingAnswerSerializer

    def get_queryset(self) -> QuerySet[Answer]:
        return commented_answers(self.round()).prefetch_related("assignment__unit__round")
