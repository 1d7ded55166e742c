"""Copying, comparing and forecasting a round through the API."""

from typing import Any

from django.http import HttpResponse
from rest_framework.request import Request

from agreement.analysis.options import from_query
from agreement.display.charts.downloads import chart_download, chart_schema, query_parameters
from planning.options import Aim, CompareOptions, CopyOptions, Seeded
from planning.pilots.charts import plan_chart
from planning.pilots.comparing import find_comparison, request_comparison
from planning.pilots.copying import request_copy
from planning.pilots.forecast import find_plan, request_forecast
from planning.pilots.serializers import ForecastSerializer, RoundComparisonSerializer
from planning.results import require
from studies.jobs.api import starts_job
from studies.models import Job, Role, Round
from studies.web.api.base import DetailView, ResearcherView

TAG = "planning"


class CopyView(ResearcherView):
    @starts_job(CopyOptions, log="Copy the round")
    def post(self, round: Round, options: CopyOptions) -> Job:
        """The job's result names the new draft in `round`."""
        return request_copy(round, options)


class RoundComparisonView(DetailView):
    """The latest comparison: both rounds' reliability, on all their items and on those that they share."""

    serializer_class = RoundComparisonSerializer
    write_role = Role.CURATOR

    def get_object(self) -> Any:
        return require(find_comparison(self.round())[0], "comparison")

    @starts_job(CompareOptions, log="Compare the round with another")
    def post(self, round: Round, options: CompareOptions) -> Job:
        return request_comparison(round, options)


class ForecastView(DetailView):
    """The latest forecast: the reliability to expect of more judgments, and their cost."""

    serializer_class = ForecastSerializer
    parameters = query_parameters(Aim)
    write_role = Role.CURATOR

    def get_object(self) -> Any:
        plan, _ = find_plan(self.round(), from_query(Aim, self.request.query_params.dict()))
        return require(plan, "forecast")

    @starts_job(Seeded, log="Forecast the round's reliability from its answers so far")
    def post(self, round: Round, options: Seeded) -> Job:
        return request_forecast(round, options)


class ForecastChartView(ResearcherView):
    @chart_schema(*ForecastView.parameters)
    def get(self, request: Request, study: str, round: str, suffix: str) -> HttpResponse:
        """The latest forecast as a chart, in SVG or PDF."""
        query = {name: text for name, text in request.query_params.dict().items() if name != "theme"}
        plan, _ = find_plan(self.round(), from_query(Aim, query))
        return chart_download(request, plan_chart(require(plan, "forecast")), round, suffix)
