from dataclasses import asdict
from typing import Any

from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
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
from studies.models import Instructions, Job, Round
from studies.observations import answer_records
from studies.rounds.actions import add_new_items, close_round, open_round, pause_round, preview_assignments
from studies.rounds.progress import measure_progress
from studies.screens.presenting import present_round
from studies.shortfalls.queries import find_shortfalls
from studies.tables.writing import jsonl_lines
from studies.web.api.base import ResearcherView, stream_download
from studies.web.links import join_url


class ShortfallSerializer(serializers.Serializer[Any]):
    group = serializers.CharField(help_text="The value of the quota's attribute. Empty without a quota.")
    judgments = serializers.IntegerField(help_text="How many are missing.")
    units = serializers.IntegerField(help_text="How many units lack them.")
    skipped = serializers.IntegerField(help_text="Of those units, the ones that somebody skipped.")
    excluded = serializers.IntegerField(help_text="Of those units, the ones that someone excluded answered.")
    people = serializers.IntegerField(help_text="The fewest newcomers who could give the judgments.")
    text = serializers.CharField()


class RoundSerializer(serializers.Serializer[Any]):
    slug = serializers.CharField()
    title = serializers.CharField()
    kind = serializers.CharField()
    state = serializers.ChoiceField(Round.State.choices)
    join_code = serializers.CharField(
        allow_null=True, help_text="Null for a draft, and for all but owners with a token that may write."
    )
    join_url = serializers.CharField(allow_null=True)
    closed_by = serializers.DictField(
        allow_null=True,
        help_text="If it closed by itself: the `rule`, its `limit`, what was `reached`, and the `reason`.",
    )
    progress = serializers.DictField(child=serializers.IntegerField())
    shortfalls = ShortfallSerializer(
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


@extend_schema(tags=["rounds"])
class RoundsBase(ResearcherView):
    serializer_class: Any = RoundSerializer

    def describe(self, rounds: list[Round]) -> list[dict[str, Any]]:
        progress = measure_progress(rounds)
        may_share = may_share_links(self.user, self.study())
        return [
            {
                "slug": round.slug,
                "title": round.title,
                "kind": round.kind.name,
                "state": round.state,
                "join_code": round.join_code if round.opened and may_share else None,
                "join_url": join_url(self.request, round) if round.opened and may_share else None,
                "closed_by": round.closed_by,
                "progress": asdict(progress[round.pk]),
            }
            for round in rounds
        ]

    def reply(self, round: Round, job: Job | None = None) -> Response:
        shortfalls = ShortfallSerializer(find_shortfalls(round), many=True).data
        building = {"job": JobSerializer(job).data} if job else {}
        return Response({**self.describe([round])[0], "shortfalls": shortfalls, **building})


class RoundsView(RoundsBase):
    @extend_schema(responses=RoundSerializer(many=True))
    def get(self, request: Request, study: str) -> Response:
        """The study's rounds with their progress."""
        return self.get_paginated_response(
            self.describe(list(self.paginate_queryset(self.study().rounds.all()) or ()))
        )


class RoundView(RoundsBase):
    def get(self, request: Request, **path: str) -> Response:
        """A round's state, link and progress."""
        return self.reply(self.round())


@extend_schema(request=None)
class OpenView(RoundsBase):
    def post(self, request: Request, **path: str) -> Response:
        """Open or resume the round. For an open round, this gives the same link again.

        The drafts that a draft leads on to open with it.
        """
        round = self.round()
        later = [one.slug for one in opens_with(round)]
        response = self.reply(round, open_round(round))
        response.data["opened_with"] = later
        return response


@extend_schema(request=None)
class AddItemsView(RoundsBase):
    def post(self, request: Request, **path: str) -> Response:
        """Let the items uploaded since the round opened join it."""
        round = self.round()
        return self.reply(round, add_new_items(round))


@extend_schema(request=None)
class PauseView(RoundsBase):
    def post(self, request: Request, **path: str) -> Response:
        """Hand out no more units until the round is opened again."""
        pause_round(round := self.round())
        return self.reply(round)


@extend_schema(request=None)
class CloseView(RoundsBase):
    def post(self, request: Request, **path: str) -> Response:
        """End the collection. Answers that arrive afterwards are kept as surplus."""
        close_round(round := self.round())
        return self.reply(round)


class PreviewView(RoundsBase):
    @extend_schema(responses=RoundPreview)
    def get(self, request: Request, **path: str) -> Response:
        """The round and a few units as annotators get them. Nothing is stored."""
        round = self.round()
        return Response({"round": present_round(round), "assignments": preview_assignments(round)})


class InstructionsView(RoundsBase):
    serializer_class = InstructionsSerializer

    @extend_schema(responses=InstructionsSerializer(many=True))
    def get(self, request: Request, **path: str) -> Response:
        """Every version of the round's instructions."""
        return self.page(self.round().instruction_versions.all())


@extend_schema(responses={(200, "application/jsonl"): OpenApiTypes.STR})
class AnswersView(RoundsBase):
    skips = False

    def get(self, request: Request, **path: str) -> StreamingHttpResponse:
        """One JSON line per standing answer (or skip), surplus and excluded ones included and marked."""
        round = self.round()
        name = f"{round.study.slug}-{round.slug}-{'skips' if self.skips else 'answers'}.jsonl"
        return stream_download(
            jsonl_lines(answer_records(round, skips=self.skips)), name, "application/jsonl"
        )


@extend_schema(tags=["rounds"], responses=StandingAnswerSerializer(many=True))
class CommentsView(ResearcherView):
    serializer_class = StandingAnswerSerializer

    def get(self, request: Request, **path: str) -> Response:
        """The answers in which a free-text question was filled in, newest first."""
        return self.page(commented_answers(self.round()).prefetch_related("assignment__unit__round"))
