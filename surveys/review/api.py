"""The review of assertions through the API."""

from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from studies.errors import Refusal
from studies.jobs.api import JobSerializer, accepted
from studies.models import Role
from studies.web.api.base import ResearcherView, body
from surveys.models import Standing
from surveys.review.actions import ReviewChoice, make_items, review_assertions
from surveys.review.queries import list_assertions


class AssertionSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    text = serializers.CharField()
    original = serializers.CharField(help_text="As the participant wrote it.")
    topic = serializers.CharField()
    group = serializers.IntegerField(help_text="Shared by near-duplicates. It can change as more arrive.")
    state = serializers.CharField(help_text="waiting, accepted, merged or rejected.")
    into = serializers.CharField(source="into.id", allow_null=True, help_text="What it was merged into.")
    item = serializers.CharField(help_text="The id of the item that it became. Empty until then.")
    participant = serializers.CharField()
    pasted = serializers.BooleanField()
    simulated = serializers.BooleanField()


class RulingOutcomeSerializer(serializers.Serializer[Any]):
    assertions = serializers.IntegerField(help_text="How many the ruling concerned.")


@extend_schema(tags=["review"])
class ReviewView(ResearcherView):
    serializer_class = AssertionSerializer
    write_role = Role.CURATOR

    @extend_schema(
        parameters=[OpenApiParameter("state", str, enum=Standing.values)],
        responses=AssertionSerializer(many=True),
    )
    def get(self, request: Request, **path: str) -> Response:
        """The round's assertions by topic, with near-duplicates next to each other."""
        round, state = self.round(), request.query_params.get("state", "")
        if state and state not in Standing.values:
            raise Refusal(f"“state” must be one of: {', '.join(Standing.values)}.")
        assertions: Any = [one for one in list_assertions(round) if state in ("", one.state)]
        return self.page(assertions)

    @extend_schema(request=ReviewChoice, responses=RulingOutcomeSerializer)
    def post(self, request: Request, **path: str) -> Response:
        """Accept, reject, merge or edit assertions. `reset` lets them wait again."""
        return Response({"assertions": review_assertions(self.round(), body(request, ReviewChoice))})


@extend_schema(tags=["review"], request=None, responses={202: JobSerializer})
class ReviewedItemsView(ResearcherView):
    write_role = Role.CURATOR

    def post(self, request: Request, **path: str) -> Response:
        """Make items of the accepted assertions. A round with `items: THIS_ROUND` takes them."""
        return accepted(make_items(self.round()))
