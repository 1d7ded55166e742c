from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from agreement.analysis.options import from_query
from agreement.display.charts.downloads import chart_download, chart_schema, query_parameters
from planning.options import Aim, CompareOptions, CopyOptions, Seeded
from planning.pilots.charts import plan_chart
from planning.pilots.comparing import find_comparison, request_comparison
from planning.pilots.copying import request_copy
from planning.pilots.forecast import find_plan, request_forecast
from planning.pilots.serializers import ForecastSerializer, RoundComparisonSerializer
from planning.results import require
from studies.jobs.api import JobSerializer, accepted
from studies.models import Role
from studies.web.api.base import ResearcherView, body

AIM = query_parameters(Aim)


@extend_schema(tags=["planning"], request=CopyOptions, responses={202: JobSerializer})
class CopyView(ResearcherView):
    def post(self, request: Request, **path: str) -> Response:
        """Copy the round. The job's result names the new draft in `round`."""
        return accepted(request_copy(self.round(), body(request, CopyOptions)))


@extend_schema(tags=["planning"])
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


@extend_schema(tags=["planning"])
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


@extend_schema(tags=["planning"])
@chart_schema(*AIM)
class ForecastChartView(ResearcherView):
    def get(self, request: Request, suffix: str, **path: str) -> HttpResponse:
        """The latest forecast as a chart, in SVG or PDF."""
        round, query = self.round(), request.query_params.dict()
        query.pop("theme", None)
        plan = require(find_plan(round, from_query(Aim, query))[0], "forecast")
        return chart_download(request, plan_chart(plan), round.slug, suffix)
