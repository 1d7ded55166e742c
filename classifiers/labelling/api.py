from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from classifiers.estimators.recipe import MODEL_LABELLED
from classifiers.labelling.actions import label_lines, labels_of, request_labelling
from classifiers.models import ModelLabel
from classifiers.training.api import View
from studies.jobs.api import JobSerializer, accepted
from studies.web.api.base import stream_download


class ModelLabelSerializer(serializers.ModelSerializer[ModelLabel]):
    text = serializers.CharField()
    target = serializers.CharField()
    source = serializers.CharField(default=MODEL_LABELLED)  # type: ignore[assignment]

    class Meta:
        model = ModelLabel
        fields = ["item", "text", "target", "label", "confidence", "source", "self_trained"]


class LabelsView(View):
    serializer_class = ModelLabelSerializer

    @extend_schema(responses=ModelLabelSerializer(many=True))
    def get(self, request: Request, **path: Any) -> Response:
        """What the model says of the study's unlabelled items."""
        return self.page(labels_of(self.model()))

    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, **path: Any) -> Response:
        """Label the items that have no label in the model's release. No report or release takes these in."""
        return accepted(request_labelling(self.model()))


class LabelsFileView(View):
    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request, **path: Any) -> HttpResponseBase:
        """The model's labels as CSV, each marked as model-labelled."""
        model = self.model()
        name = f"{path['study']}-model-{model.pk}-model-labelled.csv"
        return stream_download(label_lines(model), name, "text/csv")
