"""The shapes of the API's replies about models."""

from typing import Any

from rest_framework import serializers

from classifiers.models import Resource, TrainedModel
from studies.jobs.api import JobSerializer


class EstimatorSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    task = serializers.CharField(help_text="What it learns from: labels, scores, judgments or assertions.")
    description = serializers.CharField()
    neural = serializers.BooleanField(help_text="Whether it needs the `neural` extra, and predicts in a job.")
    installed = serializers.BooleanField()
    settings = serializers.DictField(help_text="By name, each setting's JSON schema with its default.")


class ResourceSerializer(serializers.ModelSerializer[Resource]):
    class Meta:
        model = Resource
        fields = ["id", "name", "size", "warnings", "created"]


class TrainedModelSerializer(serializers.ModelSerializer[TrainedModel]):
    state = serializers.ChoiceField(["training", "trained", "failed"])
    job = JobSerializer(allow_null=True, help_text="Its latest job.")
    release_retracted = serializers.DateTimeField(source="release.retracted", allow_null=True)
    about = serializers.SerializerMethodField(help_text="Its settings, inputs, examples and warnings.")

    class Meta:
        model = TrainedModel
        fields = [
            "id",
            "state",
            "options",
            "summary",
            "about",
            "labelled",
            "release_retracted",
            "erased",
            "job",
            "created",
        ]

    def get_about(self, model: TrainedModel) -> dict[str, Any] | None:
        return model.about and {name: part for name, part in model.about.items() if name != "self_trained"}


class TrainingJobSerializer(JobSerializer):
    model = serializers.IntegerField(source="arguments.model", help_text="The new model's id.")

    class Meta(JobSerializer.Meta):
        fields = [*JobSerializer.Meta.fields, "model"]
