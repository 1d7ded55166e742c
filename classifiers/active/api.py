"""A round's active learning through the API."""

from typing import Any

from django.http import HttpResponse
from rest_framework import serializers

from agreement.display.charts.downloads import chart_download, chart_schema
from classifiers.active.actions import request_retraining
from classifiers.active.curve import RoundCurve, latest_chart
from classifiers.active.queries import last_job, latest_training, learning_of
from classifiers.models import Retraining
from studies.jobs.api import JobSerializer, starts_job
from studies.models import Job, Round
from studies.web.api.base import ResearcherApi, reads
from studies.web.api.typed import typed


class RetrainingSerializer(serializers.ModelSerializer[Retraining]):
    curve = typed(RoundCurve)(allow_null=True, help_text="On the latest training only.")

    class Meta:
        model = Retraining
        fields = ["examples", "placed", "similarity", "curve", "warnings", "created"]


class LearningStateSerializer(serializers.Serializer[Any]):
    settings = serializers.DictField()
    trainings = serializers.IntegerField()
    latest = RetrainingSerializer(allow_null=True)
    job = JobSerializer(allow_null=True)


class LearningApi(ResearcherApi):
    tag = "active learning"

    @reads(LearningStateSerializer)
    def read(self, round: Round) -> dict[str, Any]:
        """The latest training of the round's classifier, with the learning curve on the hold-out."""
        return {
            "settings": learning_of(round).model_dump(),
            "trainings": round.retrainings.count(),
            "latest": latest_training(round),
            "job": last_job(round),
        }

    @starts_job(log="Retrain the round's classifier now")
    def retrain(self, round: Round) -> Job:
        """A worker also does so by itself as answers arrive."""
        return request_retraining(round)

    @reads(**chart_schema())
    def curve(self, round: Round) -> HttpResponse:
        """The learning curve as SVG or PDF."""
        return chart_download(self.request, latest_chart(round), round.slug, self.kwargs["suffix"])
