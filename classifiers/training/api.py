"""A study's models through the API."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header
from rest_framework.request import Request
from rest_framework.response import Response

from agreement.display.charts.downloads import chart_download, chart_schema
from classifiers.display.charts import find_chart
from classifiers.estimators import registry
from classifiers.models import Resource, TrainedModel
from classifiers.options import EvaluationOptions, PredictionRows, TrainingOptions
from classifiers.training import actions, serializers, storage
from classifiers.training.predicting import ask_model
from classifiers.training.resources import add_resource, remove_resource
from studies.jobs.api import JobSerializer, accepted, starts_job
from studies.models import Job, Role, Study
from studies.web.api.base import (
    DetailView,
    ListView,
    MultipartView,
    ResearcherView,
    UploadSerializer,
    action,
    download,
    uploaded_file,
)

TAG = "models"


class EstimatorsView(ListView):
    """The models that can be trained. Without a name, the best installed one for the data is."""

    serializer_class = serializers.EstimatorSerializer

    def get_list(self) -> list[dict[str, Any]]:
        return [
            {"name": name, "settings": registry.describe_settings(name)}
            | {key: getattr(entry, key) for key in ("task", "description", "neural", "installed")}
            for name, entry in registry.MODELS.items()
        ]


class ModelsView(ListView):
    """The study's models, newest first."""

    serializer_class = serializers.TrainedModelSerializer

    def get_queryset(self) -> QuerySet[TrainedModel]:
        return storage.models_of(self.study())

    @starts_job(
        TrainingOptions,
        log="Cross-validate a model on a round of a release, then train it on all of that round and save it",
        reply=serializers.TrainingJobSerializer,
    )
    def post(self, study: Study, options: TrainingOptions) -> Job:
        return actions.start_training(study, options)


class ModelRoute(ResearcherView):
    def find(self) -> TrainedModel:
        return storage.model_for(self.study(), self.kwargs["model"])


class ModelView(ModelRoute, DetailView):
    """A model with its state and its headline result."""

    serializer_class = serializers.TrainedModelSerializer

    @action(log="Delete the model, its files and the labels that it gave", status=204)
    def delete(self, model: TrainedModel) -> None:
        actions.delete_model(model)


class EvaluationView(ModelRoute):
    serializer_class = serializers.EvaluationSerializer

    def get(self, request: Request, study: str, model: int) -> HttpResponse:
        """The model's latest evaluation."""
        storage.require_trained(found := self.find())
        return HttpResponse(found.evaluation, content_type="application/json")

    @starts_job(EvaluationOptions, log="Evaluate the model's recipe afresh")
    def post(self, model: TrainedModel, options: EvaluationOptions) -> Job:
        """The trained model stays as it is."""
        return actions.request_evaluation(model, options)


class ModelChartView(ModelRoute):
    @chart_schema()
    def get(self, request: Request, study: str, model: int, chart: str, suffix: str) -> HttpResponse:
        """One chart of the latest evaluation, as SVG or PDF.

        Where they apply: confusion, calibration, targets, groups, learning-curve, ablation, cross-target and
        comparison.
        """
        storage.require_trained(found := self.find())
        return chart_download(request, find_chart(found.result, chart), f"model-{model}", suffix)


class PredictView(ModelRoute):
    write_role = Role.VIEWER

    @action(PredictionRows, log=None, responses={200: serializers.PredictionsSerializer, 202: JobSerializer})
    def post(self, model: TrainedModel, asked: PredictionRows) -> Response:
        """Answer every row. Where the model falls back on less than it would like, a warning says so.

        A neural model replies with a job, whose result is the answer.
        """
        answer = ask_model(model, asked.rows)
        return accepted(answer) if isinstance(answer, Job) else Response(answer)


class ModelFileView(ModelRoute):
    @download("application/zip")
    def get(self, model: TrainedModel) -> HttpResponseBase:
        """The saved model, for `standpoint predict`."""
        name = content_disposition_header(True, f"{self.kwargs['study']}-model-{model.pk}.zip")
        return StreamingHttpResponse(
            storage.packed(model), "application/zip", headers={"Content-Disposition": name}
        )


class LexiconsView(MultipartView, ListView):
    """The uploads that training can name."""

    serializer_class = serializers.ResourceSerializer
    use = Resource.Use.LEXICON

    def get_queryset(self) -> QuerySet[Resource]:
        return self.study().resources.filter(use=self.use).defer("content")

    @action(
        log="Upload a table, which is named after its file and replaces one of that name",
        request=UploadSerializer,
        status=201,
        reply=serializers.ResourceSerializer,
    )
    def post(self, study: Study) -> Resource:
        """A lexicon has a column `term`, `word`, `phrase` or `lemma`, and perhaps `category` and `weight`;
        HurtLex's files fit as they are. A reference corpus has a column `text`.
        """
        return add_resource(study, self.use, *uploaded_file(self.request))


class LexiconView(ResearcherView):
    use = Resource.Use.LEXICON

    @action(log="Remove the upload", status=204)
    def delete(self, study: Study) -> None:
        """Trained models keep their copy of it."""
        remove_resource(study, self.use, self.kwargs["resource"])
