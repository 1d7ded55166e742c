"""A round's report through the API."""

import json
from itertools import chain

from django.http import HttpResponse, StreamingHttpResponse
from typing_extensions import TypedDict

from agreement.analysis.options import ChartOptions, ReportOptions, SharingOptions, VersionOptions, from_query
from agreement.display.charts import downloads
from agreement.display.charts.pictures import CHART_TYPES
from agreement.display.csv_and_latex import TABLE_TYPES
from agreement.display.outline import find_chart, shown_blocks
from agreement.models import CONTENT
from agreement.reports.actions import request_report
from agreement.reports.queries import is_up_to_date, last_failure, latest_report
from agreement.reports.showing import outline_of, page_download, shared_content, table_download, tables_of
from agreement.reports.tasks import for_version
from agreement.reports.views import report_chart_urls, table_urls
from agreement.stats.results import ReportData
from studies.jobs.api import starts_job
from studies.models import Job, Role, Round
from studies.web.api.base import ResearcherApi, download, query_parameters, reads, stream_download
from studies.web.api.typed import typed

VERSION = query_parameters(VersionOptions)
THRESHOLD = query_parameters(ChartOptions, "threshold") + VERSION


class LatestReport(ReportData):
    """`up_to_date` is false if answers or methods have changed since it was computed.

    `failure` says why the last attempt at a newer one failed. The manual's pages on methods and reports
    describe the other keys.
    """

    up_to_date: bool
    failure: str | None


class ReportFile(TypedDict):
    key: str
    title: str
    urls: dict[str, str]
    """By format."""


class ReportContents(TypedDict):
    methods: str
    """A paragraph for a paper, with the figures."""
    tables: list[ReportFile]
    charts: list[ReportFile]


class ReportApi(ResearcherApi):
    tag = "reports"
    write_role = Role.CURATOR

    def round(self) -> Round:
        round, version = super().round(), from_query(VersionOptions, self.request.GET.dict()).codebook_version
        return for_version(round, version, refresh=self.request.method == "GET")

    @reads(typed(LatestReport), parameters=query_parameters(SharingOptions, "share") + VERSION)
    def read(self, round: Round) -> StreamingHttpResponse:
        """The latest report: its keys, and also `up_to_date` and the `failure` of the last attempt at a newer one."""
        report, share = latest_report(round), from_query(SharingOptions, self.request.GET.dict()).share
        head = json.dumps({"up_to_date": is_up_to_date(report), "failure": last_failure(report.round)})
        pieces = shared_content(report) if share else report.read(CONTENT)
        first = f"{head[:-1]},".encode() + next(pieces)[1:]
        return StreamingHttpResponse(chain([first], pieces), content_type="application/json")

    # A report that is under way may lack the newest answers.
    @starts_job(log="Compute the report now", acts_once=False, parameters=VERSION)
    def compute(self, round: Round, options: ReportOptions) -> Job:
        """Options that are left out stay as they were, also when it refreshes."""
        return request_report(round, options)

    @reads(parameters=VERSION)
    def contents(self, round: Round) -> ReportContents:
        """The latest report's methods paragraph, and where its tables and charts are."""
        outline = outline_of(latest_report(round, "outline"))
        contents = ReportContents(methods=outline["methods"], tables=[], charts=[])
        for kind, listed, types, urls_of in (
            ("table", contents["tables"], TABLE_TYPES, table_urls),
            ("chart", contents["charts"], CHART_TYPES, report_chart_urls),
        ):
            for block in shown_blocks(outline, kind):
                found = urls_of(round, block["key"])
                urls = {suffix: self.request.build_absolute_uri(found[suffix]) for suffix in types}
                listed.append({"key": block["key"], "title": block["title"], "urls": urls})
        return contents

    @reads(**downloads.file_schema(TABLE_TYPES, *VERSION))
    def table(self, round: Round) -> StreamingHttpResponse:
        """One whole table of the latest report, as CSV or LaTeX. Small groups are left out."""
        table, suffix = self.kwargs["table"], self.kwargs["suffix"]
        media_type = downloads.media_type_of(suffix, TABLE_TYPES)
        lines = table_download(tables_of(latest_report(round, "outline")), table, suffix)
        return stream_download(lines, f"{round.slug}-{table}.{suffix}", media_type)

    @reads(**downloads.chart_schema(*THRESHOLD))
    def chart(self, round: Round) -> HttpResponse:
        """One chart of the latest report, as SVG or PDF. Small groups are left out."""
        report = latest_report(round, "outline")
        chart = find_chart(outline_of(report), self.kwargs["chart"])
        response = downloads.chart_download(self.request, chart, round.slug, self.kwargs["suffix"])
        if self.asked("report") == str(report.pk):
            response["Cache-Control"] = "private, max-age=3600"
        return response

    @download("text/html", parameters=THRESHOLD)
    def html(self, round: Round) -> HttpResponse:
        """The latest report as one self-contained page. Small groups are left out."""
        threshold = from_query(ChartOptions, self.request.GET.dict()).threshold
        page = page_download(
            latest_report(round, "outline"), f"{round.study.title}: {round.title}", threshold
        )
        return downloads.download(page, f"{round.slug}-report.html", "text/html; charset=utf-8")
