"""Model annotators through the API."""

from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from classifiers.annotating import actions
from classifiers.annotating.choices import choices_for
from classifiers.annotating.options import RunOptions, StartOptions
from classifiers.annotating.records import all_records
from classifiers.models import ModelAnnotator
from studies.jobs.api import JobSerializer, accepted
from studies.tables.writing import jsonl_lines
from studies.web.api.base import ResearcherView, body, stream_download


class AnnotatorChoiceSerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    title = serializers.CharField()
    misfit = serializers.CharField(help_text="Why it cannot answer this round. Empty if it can.")


class RunEstimateSerializer(serializers.Serializer[Any]):
    units = serializers.IntegerField()
    requests = serializers.IntegerField(help_text="What would be sent to the endpoint, and paid for.")
    characters = serializers.IntegerField(help_text="The length of those requests' messages.")
    stored = serializers.IntegerField(help_text="Requests whose reply is on record.")
    unknown = serializers.IntegerField(help_text="Requests that were sent, with no reply on record.")
    prompt = serializers.CharField(help_text="The system message.")
    example = serializers.CharField(help_text="The first user message.")


class ModelAnnotatorSerializer(serializers.ModelSerializer[ModelAnnotator]):
    job = JobSerializer(allow_null=True)
    answered = serializers.IntegerField()
    malformed = serializers.IntegerField()
    declined = serializers.IntegerField()
    unknown = serializers.IntegerField()

    class Meta:
        model = ModelAnnotator
        exclude = ["round", "digest"]


@extend_schema(tags=["model annotators"])
class View(ResearcherView):
    serializer_class: Any = ModelAnnotatorSerializer

    def annotator(self) -> ModelAnnotator:
        return actions.annotator_for(self.round(), self.kwargs["annotator"])


class ChoicesView(View):
    serializer_class = AnnotatorChoiceSerializer

    @extend_schema(responses=AnnotatorChoiceSerializer(many=True))
    def get(self, request: Request, **path: Any) -> Response:
        """The models that could answer the round."""
        choices: Any = choices_for(self.round())
        return self.page(choices)


class EstimateView(View):
    serializer_class = RunEstimateSerializer
    audited = False

    @extend_schema(request=RunOptions)
    def post(self, request: Request, **path: Any) -> Response:
        """Count what a run would send. Nothing is sent."""
        return Response(self.get_serializer(actions.plan_run(self.round(), body(request, RunOptions))).data)


class AnnotatorsView(View):
    @extend_schema(responses=ModelAnnotatorSerializer(many=True))
    def get(self, request: Request, **path: Any) -> Response:
        """The models that have answered the round, newest first."""
        return self.page(actions.annotators_of(self.round()))

    @extend_schema(request=StartOptions, responses={202: JobSerializer})
    def post(self, request: Request, **path: Any) -> Response:
        """Let a model answer the round. The round's report then compares it with people."""
        return accepted(actions.start_run(self.round(), body(request, StartOptions)))


class AnnotatorView(View):
    def get(self, request: Request, **path: Any) -> Response:
        """A model annotator with its prompt, its runs and its counts."""
        return Response(self.get_serializer(self.annotator()).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, **path: Any) -> Response:
        """Remove a model annotator. The endpoint's replies stay on record."""
        actions.remove_annotator(self.annotator())
        return Response(status=204)


class AnswersView(View):
    @extend_schema(responses={(200, "application/jsonl"): OpenApiTypes.STR})
    def get(self, request: Request, **path: Any) -> HttpResponseBase:
        """One JSON line per unit asked, marked as model-labelled, with the endpoint's reply as it came."""
        annotator = self.annotator()
        lines = jsonl_lines(all_records(annotator))
        name = f"{path['study']}-{path['round']}-{annotator.pk}-model-labelled.jsonl"
        return stream_download(lines, name, "application/jsonl")
