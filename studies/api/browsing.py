from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from studies.api.base import ResearcherView, query
from studies.attention import concerns
from studies.browsing import answers_about, commented_answers, item_with_id
from studies.models import Answer
from studies.progress import measure_progress


class ItemQuery(serializers.Serializer[Any]):
    id = serializers.CharField(help_text="The item's id.")


class StandingAnswerSerializer(serializers.ModelSerializer[Answer]):
    round = serializers.CharField(source="assignment.unit.round.slug")
    items = serializers.ListField(source="assignment.unit.items", child=serializers.CharField())
    annotator = serializers.CharField(source="assignment.enrolment.participant.pseudonym")
    purpose = serializers.CharField(source="assignment.purpose")
    surplus = serializers.BooleanField(source="assignment.surplus")
    excluded = serializers.BooleanField(source="assignment.enrolment.participant.exclusion")
    simulated = serializers.BooleanField(source="assignment.enrolment.participant.simulated")

    class Meta:
        model = Answer
        fields = [
            "assignment",
            "round",
            "items",
            "annotator",
            "value",
            "skip",
            "purpose",
            "surplus",
            "excluded",
            "simulated",
        ]


class ConcernSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    round = serializers.CharField(source="round.slug", allow_null=True)


@extend_schema(tags=["studies"], parameters=[ItemQuery], responses=StandingAnswerSerializer(many=True))
class ItemAnswersView(ResearcherView):
    serializer_class = StandingAnswerSerializer

    def get(self, request: Request, study: str) -> Response:
        """The standing answers and skips on one item, in every round."""
        item = item_with_id(self.study(), query(request, ItemQuery)["id"])
        return self.page(answers_about(item).prefetch_related("assignment__unit__round"))


@extend_schema(tags=["rounds"], responses=StandingAnswerSerializer(many=True))
class CommentsView(ResearcherView):
    serializer_class = StandingAnswerSerializer

    def get(self, request: Request, **path: str) -> Response:
        """The answers in which a free-text question was filled in, newest first."""
        return self.page(commented_answers(self.round()).prefetch_related("assignment__unit__round"))


@extend_schema(tags=["studies"], responses=ConcernSerializer(many=True))
class AttentionView(ResearcherView):
    serializer_class = ConcernSerializer

    def get(self, request: Request, study: str) -> Response:
        """What needs attention: failed jobs, full rounds, items not taken in, and frequent skips."""
        found = self.study()
        rounds = list(found.rounds.all())
        listed: Any = list(concerns(found, rounds, measure_progress(rounds)))
        return self.page(listed)
