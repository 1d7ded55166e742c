"""A study's models through the API."""

from typing import Any

from django.contrib.auth.models import User
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from rest_framework import serializers
from rest_framework.response import Response

from agreement.display.charts.downloads import chart_download, chart_schema
from classifiers.display.charts import find_chart
from classifiers.estimators import registry
from classifiers.estimators.results import AnsweredRows, Evaluation
from classifiers.models import Resource, TrainedModel
from classifiers.options import EvaluationOptions, PredictionRows, TrainingOptions
from classifiers.training import actions, storage
from classifiers.training.predicting import ask_model
from classifiers.training.queries import corrected_for, model_for, models_of, require_trained
from studies.jobs.api import JobSerializer, accepted, starts_job
from studies.models import Job, Role, Study
from studies.web.api import base
from studies.web.api.base import ResearcherApi, UploadSerializer, action, download, reads, uploaded_file
from studies.web.api.typed import typed


class EstimatorSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    task = serializers.CharField(
        help_text="What it learns from: labels, sets, disagreement, scores, judgments or assertions."
    )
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
    corrected = serializers.SerializerMethodField(
        help_text="The shares of what it has `labelled`, corrected by people's labels, or the `reason` for none."
    )

    class Meta:
        model = TrainedModel
        fields = [
            "id",
            "state",
            "options",
            "summary",
            "about",
            "labelled",
            "corrected",
            "release_retracted",
            "erased",
            "job",
            "created",
        ]

    def get_corrected(self, model: TrainedModel) -> dict[str, Any] | None:
        return corrected.record if (corrected := corrected_for(model)) else None

    def get_about(self, model: TrainedModel) -> dict[str, Any] | None:
        return model.about and {name: part for name, part in model.about.items() if name != "self_trained"}


class TrainingJobSerializer(JobSerializer):
    model = serializers.IntegerField(source="arguments.model", help_text="The new model's id.")

    class Meta(JobSerializer.Meta):
        fields = [*JobSerializer.Meta.fields, "model"]


class ModelsApi(ResearcherApi):
    tag = "models"
    lookups = {"model": model_for}

    @reads(EstimatorSerializer)
    def estimators(self, user: User) -> list[dict[str, Any]]:
        """The models that can be trained. Without a name, the best installed one for the data is."""
        return [
            {"name": name, "settings": registry.describe_settings(name)}
            | {key: getattr(entry, key) for key in ("task", "description", "neural", "installed")}
            for name, entry in self.page(list(registry.MODELS.items()))
        ]

    @reads(TrainedModelSerializer)
    def index(self, study: Study) -> list[TrainedModel]:
        """The study's models, newest first."""
        return self.page(models_of(study))

    @starts_job(
        log="Cross-validate a model on a round of a release, then train it on all of that round and save it",
        reply=TrainingJobSerializer,
    )
    def train(self, study: Study, options: TrainingOptions) -> Job:
        return actions.start_training(study, options)

    @reads(TrainedModelSerializer)
    def read(self, model: TrainedModel) -> TrainedModel:
        """A model with its state and its headline result."""
        return model

    @action(log="Delete the model, its files and the labels that it gave")
    def remove(self, model: TrainedModel) -> None:
        actions.delete_model(model)

    @reads(typed(Evaluation))
    def evaluation(self, model: TrainedModel) -> HttpResponse:
        """The model's latest evaluation."""
        require_trained(model)
        return HttpResponse(model.evaluation, content_type="application/json")

    @starts_job(log="Evaluate the model's recipe afresh")
    def evaluate(self, model: TrainedModel, options: EvaluationOptions) -> Job:
        """The trained model stays as it is."""
        return actions.request_evaluation(model, options)

    @reads(**chart_schema())
    def chart(self, model: TrainedModel) -> HttpResponse:
        """One chart of the latest evaluation, as SVG or PDF.

        Where they apply: confusion, calibration, targets, groups, learning-curve, ablation, cross-target and
        comparison.
        """
        require_trained(model)
        chart = find_chart(model.result, self.kwargs["chart"])
        return chart_download(self.request, chart, f"model-{model.pk}", self.kwargs["suffix"])

    @action(log=None, role=Role.VIEWER, responses={200: typed(AnsweredRows), 202: JobSerializer})
    def predict(self, model: TrainedModel, asked: PredictionRows) -> Response:
        """Answer every row. Where the model falls back on less than it would like, a warning says so.

        A neural model replies with a job, whose result is the answer.
        """
        answer = ask_model(model, asked.rows, asked.probabilities)
        return accepted(answer) if isinstance(answer, Job) else Response(answer)

    @download("application/zip")
    def file(self, model: TrainedModel) -> HttpResponseBase:
        """The saved model, for `standpoint predict`."""
        name = f"{self.kwargs['study']}-model-{model.pk}.zip"
        return StreamingHttpResponse(storage.packed(model), "application/zip", headers=base.attachment(name))


class LexiconsApi(ResearcherApi):
    tag = "models"
    use = Resource.Use.LEXICON

    @reads(ResourceSerializer)
    def index(self, study: Study) -> list[Resource]:
        """The uploads that training can name."""
        return self.page(study.resources.filter(use=self.use).defer("content"))

    @action(
        ResourceSerializer,
        log="Upload a table, which is named after its file and replaces one of that name",
        form=UploadSerializer,
        status=201,
    )
    def upload(self, study: Study) -> Resource:
        """A lexicon has a column `term`, `word`, `phrase` or `lemma`, and perhaps `category` and `weight`;
        HurtLex's files fit as they are. A reference corpus has a column `text`.
        """
        return actions.add_resource(study, self.use, *uploaded_file(self.request))

    @action(log="Remove the upload")
    def remove(self, study: Study) -> None:
        """Trained models keep their copy of it."""
        actions.remove_resource(study, self.use, self.kwargs["resource"])


class ReferencesApi(LexiconsApi):
    use = Resource.Use.REFERENCE
