"""What a model says of unlabelled items, through the API."""

from rest_framework import serializers

from classifiers.estimators.recipe import MODEL_LABELLED
from classifiers.labelling.actions import request_labelling
from classifiers.labelling.queries import label_lines, labels_of
from classifiers.models import ModelLabel, TrainedModel
from classifiers.training.queries import model_for
from studies.jobs.api import starts_job
from studies.models import Job
from studies.web.api.base import Lines, ResearcherApi, download, reads


class ModelLabelSerializer(serializers.ModelSerializer[ModelLabel]):
    text = serializers.CharField()
    target = serializers.CharField()
    source = serializers.CharField(default=MODEL_LABELLED)  # type: ignore[assignment]

    class Meta:
        model = ModelLabel
        fields = ["item", "text", "target", "label", "confidence", "source", "self_trained"]


class LabelsApi(ResearcherApi):
    tag = "models"
    lookups = {"model": model_for}

    @reads(ModelLabelSerializer)
    def index(self, model: TrainedModel) -> list[ModelLabel]:
        """What the model says of the study's unlabelled items."""
        return self.page(labels_of(model))

    @starts_job(log="Label the items that have no label in the model's release")
    def label(self, model: TrainedModel) -> Job:
        """No report or release takes these in."""
        return request_labelling(model)

    @download("text/csv")
    def file(self, model: TrainedModel) -> Lines:
        """The model's labels as CSV, each marked as model-labelled."""
        return f"{self.kwargs['study']}-model-{model.pk}-model-labelled.csv", label_lines(model)
