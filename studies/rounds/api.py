"""Rounds in the API: their state, instructions and answers."""

from typing import Any

from rest_framework import serializers
from rest_framework.response import Response

from studies.access import may_share_links
from studies.answering.api import RoundPreview
from studies.items.api import StandingAnswerSerializer
from studies.items.queries import commented_answers
from studies.jobs.api import JobSerializer
from studies.models import Answer, Instructions, Job, Round, Study
from studies.observations import answer_records
from studies.rounds.actions import add_new_items, close_round, open_round, pause_round, preview_assignments
from studies.rounds.deepening import AddedWork, added_work
from studies.rounds.progress import RoundProgress, measure_progress
from studies.screens.presenting import present_round
from studies.shortfalls.queries import Shortfall, find_shortfalls
from studies.tables.writing import jsonl_lines
from studies.web.addresses import join_url
from studies.web.api.base import Lines, ResearcherApi, action, download, query, reads
from studies.web.api.typed import typed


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


class DepthQuery(serializers.Serializer[Any]):
    judgments_per_unit = serializers.IntegerField(min_value=1, max_value=100_000)


class RoundsApi(ResearcherApi):
    tag = "rounds"

    def describe(self, rounds: list[Round], study: Study) -> list[dict[str, Any]]:
        progress, may_share = measure_progress(rounds), may_share_links(self.user, study)
        return [
            {
                "round": round,
                "join_code": round.join_code if round.opened and may_share else None,
                "join_url": join_url(self.request, round) if round.opened and may_share else None,
                "progress": progress[round.pk],
            }
            for round in rounds
        ]

    def in_full(self, round: Round, job: Job | None = None) -> dict[str, Any]:
        building = {"job": job} if job else {}
        return {**self.describe([round], self.study())[0], "shortfalls": find_shortfalls(round), **building}

    @reads(RoundSerializer)
    def index(self, study: Study) -> list[dict[str, Any]]:
        """The study's rounds with their progress."""
        return self.describe(self.page(study.rounds.all()), study)

    @reads(RoundSerializer)
    def read(self, round: Round) -> dict[str, Any]:
        """A round's state, link and progress."""
        return self.in_full(round)

    @action(RoundSerializer, log="Open or resume the round")
    def open(self, round: Round) -> dict[str, Any]:
        """For an open round, this gives the same link again.

        The drafts that a draft leads on to open with it.
        """
        later = [one.slug for one in round.opens_with()]
        return self.in_full(round, open_round(round)) | {"opened_with": later}

    @action(RoundSerializer, log="Let the items uploaded since the round opened join it")
    def add_items(self, round: Round) -> dict[str, Any]:
        return self.in_full(round, add_new_items(round))

    @action(RoundSerializer, log="Hand out no more units until the round is opened again")
    def pause(self, round: Round) -> dict[str, Any]:
        pause_round(round)
        return self.in_full(round)

    @action(RoundSerializer, log="End the collection")
    def close(self, round: Round) -> dict[str, Any]:
        """Answers that arrive afterwards are kept as surplus."""
        close_round(round)
        return self.in_full(round)

    @reads(parameters=[DepthQuery])
    def added_work(self, round: Round) -> AddedWork:
        """What a higher `judgments_per_unit` would add to an open round. To raise it, replace the document."""
        return added_work(round, query(self.request, DepthQuery)["judgments_per_unit"])

    @reads(responses=RoundPreview)
    def preview(self, round: Round) -> Response:
        """The round and a few units as annotators get them. Nothing is stored."""
        return Response({"round": present_round(round), "assignments": preview_assignments(round)})

    @reads(InstructionsSerializer)
    def instructions(self, round: Round) -> list[Instructions]:
        """Every version of the round's instructions."""
        return self.page(round.instruction_versions.all())

    @download("application/jsonl")
    def answers(self, round: Round) -> Lines:
        """One JSON line per standing answer, surplus and excluded ones included and marked."""
        return f"{round.study.slug}-{round.slug}-answers.jsonl", jsonl_lines(answer_records(round))

    @download("application/jsonl")
    def skips(self, round: Round) -> Lines:
        """One JSON line per standing skip, surplus and excluded ones included and marked."""
        return f"{round.study.slug}-{round.slug}-skips.jsonl", jsonl_lines(answer_records(round, skips=True))

    @reads(StandingAnswerSerializer)
    def comments(self, round: Round) -> list[Answer]:
        """The answers in which a free-text question was filled in, newest first."""
        return self.page(commented_answers(round).prefetch_related("assignment__unit__round"))
