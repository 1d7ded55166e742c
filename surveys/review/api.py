"""The review of assertions through the API."""

from drf_spectacular.utils import OpenApiParameter
from pydantic import BaseModel, Field
from rest_framework import serializers

from studies.errors import Refusal
from studies.jobs.api import starts_job
from studies.models import Job, Role, Round
from studies.web.api.base import ListView, ResearcherView, action
from studies.web.api.typed import typed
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


class ReviewView(ListView):
    """The round's assertions by topic, with near-duplicates next to each other."""

    serializer_class = AssertionSerializer
    parameters = [OpenApiParameter("state", str, enum=Standing.values)]
    write_role = Role.CURATOR

    def get_list(self) -> list[Assertion]:
        round, state = self.round(), self.asked("state")
        if state and state not in Standing.values:
            raise Refusal(f"“state” must be one of: {', '.join(Standing.values)}.")
        return [one for one in list_assertions(round) if state in ("", one.state)]

    @action(ReviewChoice, log="Accept, reject, merge or edit assertions", reply=typed(RulingOutcome))
    def post(self, round: Round, choice: ReviewChoice) -> RulingOutcome:
        """`reset` lets them wait again."""
        return RulingOutcome(assertions=review_assertions(round, choice))


class ReviewedItemsView(ResearcherView):
    write_role = Role.CURATOR

    @starts_job(log="Make items of the accepted assertions")
    def post(self, round: Round) -> Job:
        """A round with `items: THIS_ROUND` takes them."""
        return make_items(round)
