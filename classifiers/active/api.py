"""A round's active learning through the API."""

from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from agreement.api import PICTURE_POLICY
from agreement.display.pictures import CHART_TYPES
from classifiers.active.curve import draw_curve, latest_training
from classifiers.active.models import Retraining
from classifiers.active.scheduling import last_job, learning_of, request_retraining
from studies.api.base import ResearcherView
from studies.api.jobs import JobSerializer, accepted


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


@extend_schema(
    tags=["active learning"],
    parameters=[OpenApiParameter("theme", enum=["light", "dark"], description="An SVG's colours.")],
    responses={(200, media_type): OpenApiTypes.BINARY for media_type in CHART_TYPES.values()},
)
class CurveView(ResearcherView):
    def get(self, request: Request, suffix: str, **path: Any) -> HttpResponse:
        """The learning curve as SVG or PDF."""
        picture = draw_curve(self.round(), suffix, request.query_params.get("theme", ""))
        policy = {"Content-Security-Policy": PICTURE_POLICY} if suffix == "svg" else {}
        return HttpResponse(picture, content_type=CHART_TYPES[suffix], headers=policy)
