"""A study's items, and the answers about each, in the API."""

from typing import Any

from rest_framework import serializers

from studies.answering.names import NameField
from studies.items.queries import answers_about, find_items, item_with_id
from studies.jobs.api import starts_job
from studies.models import Answer, Item, Job, Study
from studies.uploads.actions import upload_items
from studies.web.api.base import ResearcherApi, UploadSerializer, query, reads, uploaded_file


class ItemQuery(serializers.Serializer[Any]):
    id = serializers.CharField(help_text="The item's id.")


class StandingAnswerSerializer(serializers.Serializer[Answer]):
    assignment = serializers.IntegerField(source="assignment_id")
    round = serializers.CharField(source="assignment.unit.round.slug")
    items = serializers.ListField(source="assignment.unit.items", child=serializers.CharField())
    annotator = serializers.CharField(source="assignment.enrolment.participant.pseudonym")
    name = NameField(source="assignment.enrolment.participant.pseudonym")
    value = serializers.JSONField(allow_null=True)
    skip = serializers.CharField(allow_blank=True, help_text="Why the unit was skipped.")
    purpose = serializers.CharField(source="assignment.purpose")
    surplus = serializers.BooleanField(source="assignment.surplus")
    excluded = serializers.BooleanField(source="assignment.enrolment.participant.exclusion")
    simulated = serializers.BooleanField(source="assignment.enrolment.participant.simulated")


class ItemSerializer(serializers.ModelSerializer[Item]):
    id = serializers.CharField(source="key")
    text = serializers.CharField(source="shown_text", help_text="Its id, while it has no text.")
    image_file = serializers.DictField(
        allow_null=True, help_text="Once uploaded: its code, width and height."
    )

    class Meta:
        model = Item
        fields = [
            "id",
            "text",
            "original",
            "text2",
            "target",
            "topic",
            "parent",
            "image",
            "image_file",
            "columns",
        ]


class SearchQuery(serializers.Serializer[Any]):
    q = serializers.CharField(default="", allow_blank=True, help_text="An id, or words that must all occur.")
    topic = serializers.CharField(default="", allow_blank=True)
    target = serializers.CharField(default="", allow_blank=True)
    without_text = serializers.BooleanField(default=False, help_text="Only those that are an id alone.")


class ItemsApi(ResearcherApi):
    @reads(ItemSerializer, parameters=[SearchQuery])
    def index(self, study: Study) -> list[Item]:
        """The study's items, or those that match a search and filters, in the order of their import."""
        wanted = query(self.request, SearchQuery)
        return self.page(find_items(study, wanted.pop("q"), **wanted))

    @starts_job(
        log="Import items from a CSV, TSV, JSONL or XLSX file with a column text", form=UploadSerializer
    )
    def upload(self, study: Study) -> Job:
        """All or nothing. A ZIP archive may hold the table together with its images."""
        return upload_items(study, *uploaded_file(self.request))

    @reads(StandingAnswerSerializer, parameters=[ItemQuery])
    def answers(self, study: Study) -> list[Answer]:
        """The standing answers and skips on one item, in every round."""
        item = item_with_id(study, query(self.request, ItemQuery)["id"])
        return self.page(answers_about(item).prefetch_related("assignment__unit__round"))
