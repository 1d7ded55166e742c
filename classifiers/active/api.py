"""A round's active learning through the API."""

from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from agreement.display.charts.downloads import chart_download, chart_schema
from classifiers.active.curve import latest_chart, latest_training
from classifiers.active.scheduling import last_job, learning_of, request_retraining
from classifiers.models import Retraining
from studies.jobs.api import JobSerializer, accepted
from studies.web.api.base import ResearcherView


class RetrainingSerializer(serializers.ModelSerializer[Retraining]):
    class Meta:
        model = Retraining
        fields = ["examples", "placed", "similarity", "curve", "warnings", "created"]


class LearningStateSerializer(serializers.Serializer[Any]):
    settings = serializers.DictField()
    trainings = serializers.IntegerField()
    latest = RetrainingSerializer(allow_null=True)
    job = JobSerializer(allow_null=True)


@extend_schema(tags=["active learning"])
class LearningView(ResearcherView):
    serializer_class = LearningStateSerializer

    def get(self, request: Request, **path: Any) -> Response:
        """The latest training of the round's classifier, with the learning curve on the hold-out."""
        round = self.round()
        state = {
            "settings": learning_of(round).model_dump(),
            "trainings": round.retrainings.count(),
            "latest": latest_training(round),
            "job": last_job(round),
        }
        return Response(self.get_serializer(state).data)

    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, **path: Any) -> Response:
        """Retrain the round's classifier now. A worker also does so by itself as answers arrive."""
        return accepted(request_retraining(self.round()))


@extend_schema(tags=["active learning"])
@chart_schema()
class CurveView(ResearcherView):
    def get(self, request: Request, suffix: str, **path: Any) -> HttpResponse:
        """The learning curve as SVG or PDF."""
        round = self.round()
        return chart_download(request, latest_chart(round), round.slug, suffix)
