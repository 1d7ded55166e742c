"""Calibration through the API: members' routes, and those of invited coders."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel, Field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from crowd.coders.access import enrolment_in
from crowd.coders.api import CoderView
from gold.calibration.actions import open_for_discussion
from gold.calibration.choosing import ItemChoice, OpeningPreview, preview_opening
from gold.calibration.queries import DiscussedItem, Discussion, MarkedItem, marked_items, marks_in
from studies.documents.reading import validated
from studies.images.encoding import MEDIA_TYPE
from studies.models import Round
from studies.web.api.base import ResearcherApi, action, query_parameters, reads
from studies.web.api.typed import typed

PAGE_SIZE = 20


@dataclass
class OpenedItems:
    ids: list[str]
    """Without those that were open before."""


class DiscussionQuery(BaseModel):
    item: str | None = Field(None, description="The id of one open item.")
    page: int = Field(1, ge=1, le=10**6, description=f"Each has {PAGE_SIZE} items.")


class TeamAnswersSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField()
    results = typed(DiscussedItem)(many=True)


class DiscussionApi(ResearcherApi):
    tag = "curation"

    @reads(parameters=query_parameters(DiscussionQuery, "item"))
    def index(self, round: Round) -> list[DiscussedItem]:
        """The items that are open for discussion, the last opened first, each with the team's answers."""
        discussion, key = Discussion(round), self.asked("item")
        return discussion.read(self.page([key] if key else discussion.keys))

    @action(log="Open items for discussion", status=201)
    def open(self, round: Round, choice: ItemChoice) -> OpenedItems:
        """The invited coders then see each other's answers to them, and no later answer is blind."""
        return OpenedItems(open_for_discussion(round, choice))

    @action(log=None)
    def preview(self, round: Round, choice: ItemChoice) -> OpeningPreview:
        """The items that this choice would open, and who has not coded them yet."""
        return preview_opening(round, choice)

    @reads()
    def marks(self, round: Round) -> list[MarkedItem]:
        """What coders have marked for discussion, with their notes."""
        return marked_items(round, self.page(marks_in(round)))


class CoderDiscussionView(CoderView):
    def discussion(self, slug: str) -> Discussion:
        enrolment = enrolment_in(self.coder, slug)
        return Discussion(enrolment.round, enrolment)


class TeamAnswersView(CoderDiscussionView):
    @extend_schema(responses=TeamAnswersSerializer, parameters=query_parameters(DiscussionQuery))
    def get(self, request: Request, round: str) -> Response:
        """For an invited coder: the items that are open for discussion, with the team's answers and the decision."""
        discussion, asked = self.discussion(round), validated(DiscussionQuery, request.query_params.dict())
        keys, start = [asked.item] if asked.item else discussion.keys, (asked.page - 1) * PAGE_SIZE
        found = {"count": len(keys), "results": discussion.read(keys[start : start + PAGE_SIZE])}
        return Response(TeamAnswersSerializer(found).data)


class DiscussedImageView(CoderDiscussionView):
    @extend_schema(responses={(200, MEDIA_TYPE): bytes}, parameters=[OpenApiParameter("item", required=True)])
    def get(self, request: Request, round: str, image: str) -> HttpResponse:
        """For an invited coder: an image of an item that is open for discussion."""
        return self.discussion(round).image(request.query_params.get("item", ""), image)
