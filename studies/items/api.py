from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from studies.items.queries import answers_about, find_items, item_with_id
from studies.jobs.api import JobSerializer, accepted
from studies.models import Answer, Item
from studies.uploads.actions import upload_items
from studies.web.api.base import MultipartView, ResearcherView, UploadSerializer, query, uploaded_file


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


@extend_schema(tags=["studies"], parameters=[ItemQuery], responses=StandingAnswerSerializer(many=True))
class ItemAnswersView(ResearcherView):
    serializer_class = StandingAnswerSerializer

    def get(self, request: Request, study: str) -> Response:
        """The standing answers and skips on one item, in every round."""
        item = item_with_id(self.study(), query(request, ItemQuery)["id"])
        return self.page(answers_about(item).prefetch_related("assignment__unit__round"))


class ItemSerializer(serializers.ModelSerializer[Item]):
    id = serializers.CharField(source="key")
    text = serializers.CharField(source="shown_text", help_text="Its id, while it has no text.")

    class Meta:
        model = Item
        fields = ["id", "text", "original", "text2", "target", "topic", "parent", "columns"]


class SearchQuery(serializers.Serializer[Any]):
    q = serializers.CharField(default="", allow_blank=True, help_text="An id, or words that must all occur.")
    topic = serializers.CharField(default="", allow_blank=True)
    target = serializers.CharField(default="", allow_blank=True)
    without_text = serializers.BooleanField(default=False, help_text="Only those that are an id alone.")


@extend_schema(tags=["studies"])
class ItemsView(MultipartView):
    serializer_class = ItemSerializer

    @extend_schema(parameters=[SearchQuery], responses=ItemSerializer(many=True))
    def get(self, request: Request, study: str) -> Response:
        """The study's items, or those that match a search and filters, in the order of their import."""
        found, wanted = self.study(), query(request, SearchQuery)
        return self.page(find_items(found, wanted.pop("q"), **wanted))

    @extend_schema(request=UploadSerializer, responses={202: JobSerializer})
    def post(self, request: Request, study: str) -> Response:
        """Import items from a CSV, TSV, JSONL or XLSX file with a column `text`. All or nothing."""
        return accepted(upload_items(self.study(), *uploaded_file(request)))
