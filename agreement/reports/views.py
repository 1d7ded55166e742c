"""A round's report in the browser."""

from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.cache import add_never_cache_headers

from agreement.analysis.options import THRESHOLD, ReportOptions, VersionOptions, from_query
from agreement.display.blocks import Column
from agreement.display.browsing import find_rows
from agreement.display.charts.downloads import chart_download, chart_urls
from agreement.display.csv_and_latex import TABLE_TYPES
from agreement.display.outline import find_chart, shown_blocks
from agreement.display.words import LEVELS
from agreement.models import Replaced
from agreement.reports.actions import request_report
from agreement.reports.forms import ReportForm, ReportViewForm, TableViewForm
from agreement.reports.naming import named
from agreement.reports.queries import find_report, is_up_to_date, last_failure, last_job, latest_report
from agreement.reports.rounds import compared_round
from agreement.reports.showing import all_texts, outline_of, shown_rows, tables_of
from agreement.reports.tasks import for_version
from crowd.teams.names import coder_names
from studies.documents.reading import validated
from studies.models import Job, Role, Round
from studies.observations import blind_answers, counted_answers
from studies.web.forms import cleaned
from studies.web.options import filled
from studies.web.pages import Page, action


def table_urls(round: Round, key: str) -> dict[str, str]:
    place = (round.study.slug, round.slug, key)
    files = {suffix: reverse("api:report-table", args=(*place, suffix)) for suffix in TABLE_TYPES}
    query = f"?codebook_version={round.as_given}" * bool(round.as_given)
    return {
        name: url + query for name, url in (files | {"page": reverse("report-table", args=place)}).items()
    }


def report_chart_urls(round: Round, key: str, **query: Any) -> dict[str, str]:
    query |= {"codebook_version": round.as_given} if round.as_given else {}
    return chart_urls("api:report-chart", (round.study.slug, round.slug, key), **query)


class VersionedPage(Page):
    """Its round stands for the codebook version that the address names, if any."""

    def _find(self, role: Role) -> dict[str, Any]:
        found, version = (
            super()._find(role),
            from_query(VersionOptions, self.request.GET.dict()).codebook_version,
        )
        self.round = for_version(self.round, version, refresh=self.request.method == "GET")
        return found | {"round": self.round}


class ReportPage(VersionedPage):
    template_name = "agreement/reports/page.html"
    write_role = Role.CURATOR
    shown: dict[str, Any] = {}
    """The options of the report on this page."""

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        report, job = find_report(self.round, "outline"), last_job(self.round)
        # A refresh that nobody asked for must not reload the page under its reader.
        if job and (
            job.state == Job.State.DONE or (report and job.pending and "options" not in job.arguments)
        ):
            job = None
        # A job that has failed says so itself.
        failure = None if job and not job.pending else last_failure(self.round)
        if report is None or not report.summary["counts"]["judgments"]:
            answered = (blind_answers if self.round.as_given else counted_answers)(self.round).exists()
            all_left_out = bool(answered and report and is_up_to_date(report))
            return {"job": job, "failure": failure, "answered": answered, "all_left_out": all_left_out}
        outline, names = outline_of(report), coder_names(self.study)
        query = filled(cleaned(ReportViewForm(self.request.GET)))
        threshold = query.get("threshold", THRESHOLD)
        for table in shown_blocks(outline, "table"):
            table["urls"] = table_urls(self.round, table["key"])
        for chart in shown_blocks(outline, "chart"):
            chart["urls"] = report_chart_urls(self.round, chart["key"], report=report.pk, threshold=threshold)
            if named(chart, names) != chart:
                picture = reverse("report-picture", args=(self.study.slug, self.round.slug, chart["key"]))
                picture += f"?codebook_version={self.round.as_given or ''}"
                chart["urls"] |= {"shown": picture, "dark": f"{picture}&theme=dark"}
        outline = named(outline, names)
        parts = outline["questions"]
        self.shown = report.options | {
            "group_by": outline["grouped_by"],
            "compare_with": outline["compared_with"],
        }
        return {
            "job": job,
            "failure": failure,
            "report": report,
            "outline": outline,
            "part": next((part for part in parts if str(part["number"]) == query.get("question")), parts[0]),
            "threshold": threshold,
            "up_to_date": is_up_to_date(report),
            "has_majority": self.round.kind.shape.traits.has_majority,
        }

    def get_form_kwargs(self, name: str) -> dict[str, Any]:
        return {"round": self.round, "initial": self.shown}

    @action("compute", ReportForm, log="Compute the report")
    def compute(self, **chosen: Any) -> None:
        if report := find_report(self.round, "outline"):
            # What was left as the report had chosen it stays the report's to choose.
            outline, other = outline_of(report), compared_round(self.round, ReportOptions(**report.options))
            for name, current in (
                ("group_by", outline["grouped_by"]),
                ("compare_with", other and other.slug),
            ):
                if chosen.get(name) == (current or ""):
                    del chosen[name]
        request_report(self.round, validated(ReportOptions, chosen))


class SummaryPage(Page):
    template_name = "agreement/display/summary.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        failure = last_failure(self.round)
        if (report := find_report(self.round)) is None:
            return {"failure": failure}
        word, tone = LEVELS[report.summary["verdict"]["level"]]
        return {
            **named(report.summary, coder_names(self.study)),
            "word": word,
            "tone": tone,
            "failure": failure,
        }


class PicturePage(VersionedPage):
    """A chart as the page shows it, with coders' names. Its downloads have their pseudonyms."""

    def get(self, request: HttpRequest, *arguments: Any, **path: Any) -> HttpResponse:
        round = self._find(self.read_role)["round"]
        chart = find_chart(outline_of(latest_report(round, "outline")), path["chart"])
        response = chart_download(request, named(chart, coder_names(round.study)), round.slug, "svg")
        del response["Content-Disposition"]
        add_never_cache_headers(response)
        return response


class TablePage(VersionedPage):
    template_name = "agreement/display/rows.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        try:
            return self._page_of_rows()
        except Replaced:
            return self._page_of_rows()

    def _page_of_rows(self) -> dict[str, Any]:
        query = cleaned(TableViewForm(self.request.GET))
        key, search, sort = self.kwargs["table"], query["search"], query["sort"]
        tables = tables_of(report := latest_report(self.round, "outline"))
        table = tables.head(key)
        names = coder_names(self.study)

        def values_of(column: Column) -> list[Any]:
            values = tables.column(key, column)
            if not names or column.style != "text":
                return values
            # A search finds either, and the order is that of the names.
            return [f"{names[one]} {one}" if one in names else one for one in values]

        page = self.paged(find_rows(table, values_of, all_texts(self.round), search, sort))
        shown = named(shown_rows(self.round, table, tables.rows(key, list(page))), names)
        shown |= {"key": key, "urls": table_urls(self.round, key)}
        kept = filled({"search": search, "codebook_version": self.round.as_given or None})
        for column in shown["columns"]:
            up, down = column["key"], f"-{column['key']}"
            column["order"] = {up: "ascending", down: "descending"}.get(sort)
            first, second = (down, up) if column["numeric"] else (up, down)
            column["sort"] = "?" + urlencode(kept | {"sort": second if sort == first else first})
        job = last_job(self.round)
        state = {"up_to_date": is_up_to_date(report), "crashed": job and job.crashed}
        return {"table": shown, "page": page, "search": search, "sort": sort, **state}
