"""Launching, revising and planning a round through the API."""

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from agreement.downloads import chart_download, chart_schema, query_parameters
from agreement.options import from_query
from planning.charts import plan_chart
from planning.checklist import examine_draft, review_draft
from planning.comparing import find_comparison, request_comparison
from planning.copying import request_copy
from planning.dry_run import find_dry_run, request_dry_run
from planning.options import Aim, CompareOptions, CopyOptions, Rates, Seeded
from planning.planner import find_plan, request_forecast
from planning.results import require
from planning.serializers import (
    DryRunSerializer,
    ForecastSerializer,
    LaunchSerializer,
    RoundComparisonSerializer,
)
from studies.api.base import ResearcherView, body
from studies.api.jobs import JobSerializer, accepted
from studies.models import Role

TAGS = ["planning"]
AIM = query_parameters(Aim)


@extend_schema(tags=TAGS, parameters=query_parameters(Rates))
class LaunchView(ResearcherView):
    serializer_class = LaunchSerializer

    def get(self, request: Request, **path: str) -> Response:
        """A draft's checklist, and the judgments, people, time and cost to expect."""
        round, rates = self.round(), from_query(Rates, request.query_params.dict())
        review = review_draft(round, rates, examine_draft.find(round))
        return Response(self.get_serializer(review).data)


@extend_schema(tags=TAGS)
class DryRunView(ResearcherView):
    serializer_class = DryRunSerializer

    def get(self, request: Request, **path: str) -> Response:
        """What the latest dry run found."""
        return Response(self.get_serializer(require(find_dry_run(self.round())[0], "dry run")).data)

    @extend_schema(request=Seeded, responses={202: JobSerializer})
    def post(self, request: Request, **path: str) -> Response:
        """Start a dry run. Simulated participants fill a hidden copy of the draft, which is then erased."""
        return accepted(request_dry_run(self.round(), body(request, Seeded)))


@extend_schema(tags=TAGS, request=CopyOptions, responses={202: JobSerializer})
class CopyView(ResearcherView):
    def post(self, request: Request, **path: str) -> Response:
        """Copy the round. The job's result names the new draft in `round`."""
        return accepted(request_copy(self.round(), body(request, CopyOptions)))


@extend_schema(tags=TAGS)
class ComparisonView(ResearcherView):
    serializer_class = RoundComparisonSerializer
    write_role = Role.CURATOR

    def get(self, request: Request, **path: str) -> Response:
        """The latest comparison: both rounds' reliability, on all their items and on those that they share."""
        return Response(self.get_serializer(require(find_comparison(self.round())[0], "comparison")).data)

    @extend_schema(request=CompareOptions, responses={202: JobSerializer})
    def post(self, request: Request, **path: str) -> Response:
        """Compare the round with another."""
        return accepted(request_comparison(self.round(), body(request, CompareOptions)))


@extend_schema(tags=TAGS)
class ForecastView(ResearcherView):
    serializer_class = ForecastSerializer
    write_role = Role.CURATOR

    @extend_schema(parameters=AIM)
    def get(self, request: Request, **path: str) -> Response:
        """The latest forecast: the reliability to expect of more judgments, and their cost."""
        plan, _ = find_plan(self.round(), from_query(Aim, request.query_params.dict()))
        return Response(self.get_serializer(require(plan, "forecast")).data)

    @extend_schema(request=Seeded, responses={202: JobSerializer})
    def post(self, request: Request, **path: str) -> Response:
        """Forecast the round's reliability from its answers so far."""
        return accepted(request_forecast(self.round(), body(request, Seeded)))


@extend_schema(tags=TAGS)
@chart_schema(*AIM)
class ForecastChartView(ResearcherView):
    def get(self, request: Request, suffix: str, **path: str) -> HttpResponse:
        """The latest forecast as a chart, in SVG or PDF."""
        round, query = self.round(), request.query_params.dict()
        query.pop("theme", None)
        plan = require(find_plan(round, from_query(Aim, query))[0], "forecast")
        return chart_download(request, plan_chart(plan), round.slug, suffix)
