"""A study's models through the API."""

from typing import Any

from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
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
from studies.jobs.api import JobSerializer, accepted
from studies.models import Job, Role
from studies.web.api.base import ResearcherView, UploadSerializer, body, uploaded_file


@extend_schema(tags=["models"])
class View(ResearcherView):
    serializer_class: Any = serializers.TrainedModelSerializer

    def model(self) -> TrainedModel:
        return storage.model_for(self.study(), self.kwargs["model"])


class EstimatorsView(View):
    serializer_class = serializers.EstimatorSerializer

    @extend_schema(responses=serializers.EstimatorSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The models that can be trained. Without a name, the best installed one for the data is."""
        estimators: Any = [
            {"name": name, "settings": registry.describe_settings(name)}
            | {key: getattr(entry, key) for key in ("task", "description", "neural", "installed")}
            for name, entry in registry.MODELS.items()
        ]
        return self.page(estimators)


class ModelsView(View):
    @extend_schema(responses=serializers.TrainedModelSerializer(many=True))
    def get(self, request: Request, study: str) -> Response:
        """The study's models, newest first."""
        return self.page(storage.models_of(self.study()))

    @extend_schema(request=TrainingOptions, responses={202: serializers.TrainingJobSerializer})
    def post(self, request: Request, study: str) -> Response:
        """Cross-validate a model on a round of a release, then train it on all of that round and save it."""
        job = actions.start_training(self.study(), body(request, TrainingOptions))
        response = accepted(job)
        response.data = serializers.TrainingJobSerializer(job).data
        return response


class ModelView(View):
    def get(self, request: Request, **path: Any) -> Response:
        """A model with its state and its headline result."""
        return Response(self.get_serializer(self.model()).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, **path: Any) -> Response:
        """Delete the model, its files and the labels that it gave."""
        actions.delete_model(self.model())
        return Response(status=204)


class EvaluationView(View):
    serializer_class = serializers.EvaluationSerializer

    def get(self, request: Request, **path: Any) -> HttpResponse:
        """The model's latest evaluation."""
        storage.require_trained(model := self.model())
        return HttpResponse(model.evaluation, content_type="application/json")

    @extend_schema(request=EvaluationOptions, responses={202: JobSerializer})
    def post(self, request: Request, **path: Any) -> Response:
        """Evaluate the model's recipe afresh. The trained model stays as it is."""
        return accepted(actions.request_evaluation(self.model(), body(request, EvaluationOptions)))


class ChartView(View):
    @chart_schema()
    def get(self, request: Request, chart: str, suffix: str, **path: Any) -> HttpResponse:
        """One chart of the latest evaluation, as SVG or PDF.

        Where they apply: confusion, calibration, targets, groups, learning-curve, ablation, cross-target and
        comparison.
        """
        storage.require_trained(model := self.model())
        return chart_download(request, find_chart(model.result, chart), f"model-{model.pk}", suffix)


class PredictView(View):
    serializer_class = serializers.PredictionsSerializer
    write_role = Role.VIEWER
    audited = False

    @extend_schema(
        request=PredictionRows, responses={200: serializers.PredictionsSerializer, 202: JobSerializer}
    )
    def post(self, request: Request, **path: Any) -> Response:
        """Answer every row. Where the model falls back on less than it would like, a warning says so.

        A neural model replies with a job, whose result is the answer.
        """
        answer = ask_model(self.model(), body(request, PredictionRows).rows)
        return accepted(answer) if isinstance(answer, Job) else Response(answer)


class DownloadView(View):
    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, **path: Any) -> HttpResponseBase:
        """The saved model, for `standpoint predict`."""
        model = self.model()
        name = content_disposition_header(True, f"{path['study']}-model-{model.pk}.zip")
        return StreamingHttpResponse(
            storage.packed(model), "application/zip", headers={"Content-Disposition": name}
        )


class LexiconsView(View):
    serializer_class = serializers.ResourceSerializer
    parser_classes = [MultiPartParser]
    use = Resource.Use.LEXICON

    @extend_schema(responses=serializers.ResourceSerializer(many=True))
    def get(self, request: Request, study: str) -> Response:
        """The uploads that training can name."""
        return self.page(self.study().resources.filter(use=self.use).defer("content"))

    @extend_schema(request=UploadSerializer, responses={201: serializers.ResourceSerializer})
    def post(self, request: Request, study: str) -> Response:
        """Upload a table, which is named after its file and replaces one of that name.

        A lexicon has a column `term`, `word`, `phrase` or `lemma`, and perhaps `category` and `weight`;
        HurtLex's files fit as they are. A reference corpus has a column `text`.
        """
        resource = add_resource(self.study(), self.use, *uploaded_file(request))
        return Response(self.get_serializer(resource).data, 201)


class LexiconView(View):
    use = Resource.Use.LEXICON

    @extend_schema(responses={204: None})
    def delete(self, request: Request, study: str, resource: int) -> Response:
        """Remove the upload. Trained models keep their copy of it."""
        remove_resource(self.study(), self.use, resource)
        return Response(status=204)
