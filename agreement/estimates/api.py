"""A round's estimates through the API."""

from dataclasses import asdict

from django.http import HttpResponse, StreamingHttpResponse

from agreement.display.charts import downloads
from agreement.display.csv_and_latex import TABLE_TYPES, lines_with_texts
from agreement.estimates.actions import request_estimates
from agreement.estimates.display.blocks import charts_of, tables_of
from agreement.estimates.options import EstimateOptions, EstimateReport
from agreement.estimates.queries import stored_estimates
from studies.errors import or_missing
from studies.jobs.api import starts_job
from studies.models import Job, Role, Round
from studies.web.api.base import ResearcherApi, reads, stream_download


class EstimatesApi(ResearcherApi):
    tag = "estimates"
    write_role = Role.VIEWER

    def stored(self, round: Round) -> EstimateReport:
        return stored_estimates(round, self.kwargs["estimate"])

    @starts_job(log=None)
    def compute(self, round: Round, options: EstimateOptions) -> Job:
        """Estimate what people would say of the whole corpus. The job's result is the estimates, with their `id`."""
        return request_estimates(round, options)

    @reads()
    def read(self, round: Round) -> EstimateReport:
        """Estimates as they were computed. A round keeps its latest few, until something is erased."""
        return self.stored(round)

    @reads(**downloads.file_schema(TABLE_TYPES))
    def table(self, round: Round) -> StreamingHttpResponse:
        """Their table `shares`, `groups` or `differences`, as CSV or LaTeX."""
        key, suffix = self.kwargs["table"], self.kwargs["suffix"]
        media_type, tables = (
            downloads.media_type_of(suffix, TABLE_TYPES),
            tables_of(self.stored(round), suffix == "csv"),
        )
        table = or_missing(tables.get(key), f"There is no such table. Ask for {', '.join(tables)}.")
        return stream_download(
            lines_with_texts(table, None, suffix), f"{round.slug}-{key}.{suffix}", media_type
        )

    @reads(**downloads.chart_schema())
    def chart(self, round: Round) -> HttpResponse:
        """Their chart `shares`, or by group `groups-1` and so on, as SVG or PDF."""
        charts = charts_of(self.stored(round))
        chart = or_missing(
            charts.get(self.kwargs["chart"]),
            f"There is no such chart. There are: {', '.join(charts) or 'none'}.",
        )
        return downloads.chart_download(self.request, asdict(chart), round.slug, self.kwargs["suffix"])
