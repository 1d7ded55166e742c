"""What a model says of unlabelled items, through the API."""

from django.db.models import QuerySet
from rest_framework import serializers

from classifiers.estimators.recipe import MODEL_LABELLED
from classifiers.labelling.actions import label_lines, labels_of, request_labelling
from classifiers.models import ModelLabel, TrainedModel
from classifiers.training.api import ModelRoute
from studies.jobs.api import starts_job
from studies.models import Job
from studies.web.api.base import Lines, ListView, download

TAG = "models"


class ModelLabelSerializer(serializers.ModelSerializer[ModelLabel]):
    text = serializers.CharField()
    target = serializers.CharField()
    source = serializers.CharField(default=MODEL_LABELLED)  # type: ignore[assignment]

    class Meta:
        model = ModelLabel
        fields = ["item", "text", "target", "label", "confidence", "source", "self_trained"]


class LabelsView(ModelRoute, ListView):
    """What the model says of the study's unlabelled items."""

    serializer_class = ModelLabelSerializer

    def get_queryset(self) -> QuerySet[ModelLabel]:
        return labels_of(self.find())

    @starts_job(log="Label the items that have no label in the model's release")
    def post(self, model: TrainedModel) -> Job:
        """No report or release takes these in."""
        return request_labelling(model)


class LabelsFileView(ModelRoute):
    @download("text/csv")
    def get(self, model: TrainedModel) -> Lines:
        """The model's labels as CSV, each marked as model-labelled."""
        return f"{self.kwargs['study']}-model-{model.pk}-model-labelled.csv", label_lines(model)
