"""Copying, comparing and forecasting a round through the API."""

from django.http import HttpResponse

from agreement.analysis.options import from_query
from agreement.display.charts.downloads import chart_download, chart_schema
from planning.options import Aim, CompareOptions, CopyOptions, Seeded
from planning.pilots.actions import request_comparison, request_copy, request_forecast
from planning.pilots.comparing import RoundComparison, find_comparison
from planning.pilots.forecast import Forecast, find_plan, plan_chart
from planning.results import require
from studies.jobs.api import starts_job
from studies.models import Job, Role, Round
from studies.web.api.base import ResearcherApi, query_parameters, reads


class PilotsApi(ResearcherApi):
    tag = "planning"
    write_role = Role.CURATOR

    @starts_job(log="Copy the round", role=Role.OWNER)
    def copy(self, round: Round, options: CopyOptions) -> Job:
        """The job's result names the new draft in `round`."""
        return request_copy(round, options)

    @reads()
    def comparison(self, round: Round) -> RoundComparison:
        """The latest comparison: both rounds' reliability, on all their items and on those that they share."""
        return require(find_comparison(round)[0], "comparison")

    @starts_job(log="Compare the round with another")
    def compare(self, round: Round, options: CompareOptions) -> Job:
        return request_comparison(round, options)

    @reads(parameters=query_parameters(Aim))
    def plan(self, round: Round) -> Forecast:
        """The latest forecast: the reliability to expect of more judgments, and their cost."""
        return require(find_plan(round, from_query(Aim, self.request.GET.dict()))[0], "forecast")

    @starts_job(log="Forecast the round's reliability from its answers so far")
    def forecast(self, round: Round, options: Seeded) -> Job:
        return request_forecast(round, options)

    @reads(**chart_schema(*query_parameters(Aim)))
    def chart(self, round: Round) -> HttpResponse:
        """The latest forecast as a chart, in SVG or PDF."""
        query = {name: text for name, text in self.request.GET.dict().items() if name != "theme"}
        plan = require(find_plan(round, from_query(Aim, query))[0], "forecast")
        return chart_download(self.request, plan_chart(plan), round.slug, self.kwargs["suffix"])
