"""A round's estimates and its sample in the browser."""

from dataclasses import asdict
from typing import Any

from django.http import HttpResponse, HttpResponseRedirect
from django.urls import reverse

from agreement.display.blocks import TableBlock, Wording
from agreement.display.charts.downloads import linked_chart
from agreement.display.csv_and_latex import TABLE_TYPES
from agreement.display.tables import cells
from agreement.estimates.actions import plan_sample, request_estimates
from agreement.estimates.display import words
from agreement.estimates.display.blocks import charts_of, tables_of
from agreement.estimates.forms import DrawMoreForm, EstimateViewForm, SamplePlanForm
from agreement.estimates.options import EstimateReport
from agreement.estimates.queries import find_estimates
from agreement.labellers.queries import labelled_variables
from studies.errors import Refusal
from studies.models import Role
from studies.observations import counted_answers
from studies.rounds.actions import draw_more
from studies.samples.drawing import sample_of
from studies.samples.queries import design_in_words, sample_record
from studies.schema.sampling import MOST_DRAWN
from studies.web.pages import Page, action

MOST_ROWS = 120
MOST_FIGURES = 6


class EstimatesPage(Page):
    template_name = "agreement/estimates/page.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        round, plan = self.round, self.round.spec.sample
        context = {
            "planned": plan and design_in_words(plan),
            "record": sample_of(round) and sample_record(round),
            "building": round.jobs.filter(task="build_units").first() if round.building else None,
            "estimable": bool(labelled_variables(round)),
        }
        if not (context["estimable"] and counted_answers(round).exists()):
            return context
        try:
            context["form"] = form = EstimateViewForm(round, self.request.GET)
            report, job, lags = find_estimates(round, form.options())
        except Refusal as refusal:
            return context | {"problem": str(refusal)}
        if report is None and job and not (job.pending or job.cancelled):
            return context | {"problem": job.error}
        return context | {"job": job, "lags": lags} | (self._shown(report) if report else {})

    def _shown(self, report: EstimateReport) -> dict[str, Any]:
        place = (self.study.slug, self.round.slug, report["id"])
        charts = [
            linked_chart(asdict(chart), "api:estimate-chart", (*place, key))
            for key, chart in charts_of(report).items()
        ]
        shown = [one for one in words.entries(report) if one[0] is None or not report["mean"]]
        return {
            "report": report,
            "outline": report,
            "figures": [
                (name, *words.stated(one["estimate"], key is not None).partition(" ")[::2])
                for key, name, one in shown[:MOST_FIGURES]
                if not one["estimate"]["undefined"]
            ],
            "worth": words.worth_in_words(report),
            "alt_test": words.alt_test_in_words(report["alt_test"]),
            "tables": {key: _table(table, place) for key, table in tables_of(report).items() if table.count},
            "charts": [chart for chart in charts if not chart["key"].startswith("groups")],
            "group_charts": [chart for chart in charts if chart["key"].startswith("groups")],
            "steps": [
                {
                    **step,
                    "name": words.margin_in_words(report, step["margin"]),
                    "count": min(step["to_draw"], MOST_DRAWN),
                }
                for step in report["precision"]
            ],
            "margin": report["margin"] and words.margin_in_words(report, report["margin"]),
        }

    def get_form_kwargs(self, name: str) -> dict[str, Any]:
        return {"round": self.round} if name == "plan" else {}

    @action("update", log=None, role=Role.VIEWER)
    def update(self) -> None:
        request_estimates(self.round, EstimateViewForm(self.round, self.request.GET).options())

    @action("plan", SamplePlanForm, log="Plan the round's sample")
    def plan(self, **sample: Any) -> HttpResponse:
        plan_sample(self.round, sample)
        self.say("The sample is drawn when you open the round.")
        return HttpResponseRedirect(reverse("round", args=(self.study.slug, self.round.slug)))

    @action("draw", DrawMoreForm, log="Draw more items into the round's sample")
    def draw(self, count: int) -> None:
        draw_more(self.round, count)
        self.say("The sample has grown. People get the new items through the round’s link.")


def _table(table: TableBlock, place: tuple[Any, ...]) -> dict[str, Any]:
    """As `agreement/display/table.html` takes it."""
    return {
        **{name: getattr(table, name) for name in ("key", "title", "note", "count")},
        "columns": [{"title": column.title, "numeric": column.numeric} for column in table.columns],
        "rows": [cells(table, row, Wording({})) for row in list(table.rows)[:MOST_ROWS]],
        "urls": {one: reverse("api:estimate-table", args=(*place, table.key, one)) for one in TABLE_TYPES},
    }
