"""The review of assertions through the API."""

from drf_spectacular.utils import OpenApiParameter
from pydantic import BaseModel, Field
from rest_framework import serializers

from studies.errors import Refusal
from studies.jobs.api import starts_job
from studies.models import Job, Role, Round
from studies.web.api.base import ResearcherApi, action, reads
from surveys.models import Standing
from surveys.review.actions import ReviewChoice, make_items, review_assertions
from surveys.review.queries import Assertion, list_assertions


class AssertionSerializer(serializers.Serializer[Assertion]):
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


class RulingOutcome(BaseModel):
    assertions: int = Field(description="How many the ruling concerned.")


class ReviewApi(ResearcherApi):
    tag = "review"
    write_role = Role.CURATOR

    @reads(AssertionSerializer, parameters=[OpenApiParameter("state", str, enum=Standing.values)])
    def index(self, round: Round) -> list[Assertion]:
        """The round's assertions by topic, with near-duplicates next to each other."""
        if (state := self.asked("state")) and state not in Standing.values:
            raise Refusal(f"“state” must be one of: {', '.join(Standing.values)}.")
        return self.page([one for one in list_assertions(round) if state in ("", one.state)])

    @action(log="Accept, reject, merge or edit assertions")
    def review(self, round: Round, choice: ReviewChoice) -> RulingOutcome:
        """`reset` lets them wait again."""
        return RulingOutcome(assertions=review_assertions(round, choice))

    @starts_job(log="Make items of the accepted assertions")
    def items(self, round: Round) -> Job:
        """A round with `items: THIS_ROUND` takes them."""
        return make_items(round)
