"""The shapes of the API's replies about models."""

from typing import Any

from rest_framework import serializers

from classifiers.models import Resource, TrainedModel
from studies.jobs.api import JobSerializer

FIGURES = "By name: {value, low, high, n, undefined}."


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


class EvaluationSerializer(serializers.Serializer[Any]):
    """A part that was not asked for, or does not apply, is null or empty."""

    verdict = serializers.DictField(help_text="{level: better | unclear | worse, title, text}")
    format_version = serializers.IntegerField()
    model = serializers.CharField()
    task = serializers.CharField()
    settings = serializers.DictField()
    seed = serializers.IntegerField()
    method = serializers.DictField(help_text="What was held out.")
    counts = serializers.DictField(child=serializers.IntegerField())
    headline = serializers.CharField(help_text="The name of the leading measure.")
    measures = serializers.DictField(help_text=FIGURES)
    baseline = serializers.DictField(help_text="{model, measures}")
    gain = serializers.DictField(help_text="The paired differences from the baseline. " + FIGURES)
    guessing = serializers.DictField(help_text="{p, ruled_out}: the permutation test of its answers.")
    labels = serializers.DictField(help_text="Precision, recall and F1 of each label.")
    confusion = serializers.DictField(allow_null=True, help_text="{labels, counts}: a row per true label.")
    calibration = serializers.ListField(child=serializers.DictField())
    targets = serializers.DictField()
    groups = serializers.DictField()
    specific = serializers.DictField()
    cross_target = serializers.ListField(child=serializers.DictField())
    ablation = serializers.ListField(child=serializers.DictField())
    learning_curve = serializers.DictField(allow_null=True, help_text="{points, gain, verdict, advice}")
    comparison = serializers.DictField(allow_null=True, help_text="The paired test, and the oracle of both.")
    details = serializers.ListField(
        child=serializers.DictField(), help_text="{title, measure, score}: the hybrid's oracle and the like."
    )
    telling_features = serializers.ListField(child=serializers.DictField())
    errors = serializers.ListField(child=serializers.DictField())  # type: ignore[assignment]
    profile = serializers.DictField(help_text="By label: tokens, vocabulary, type–token ratio, lexicon hits.")
    warnings = serializers.ListField(child=serializers.CharField())


class PredictionsSerializer(serializers.Serializer[Any]):
    rows = serializers.ListField(
        child=serializers.DictField(), help_text="For each row, in order: `predicted` and `confidence`."
    )
    warnings = serializers.ListField(child=serializers.CharField())
