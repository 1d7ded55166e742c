"""Copying a round to revise it, comparing the two, and planning from a pilot."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect

from agreement.display.charts.downloads import linked_chart
from planning.forms import AimForm
from planning.options import Aim, CompareOptions, CopyOptions, Seeded
from planning.pilots.actions import request_comparison, request_copy, request_forecast
from planning.pilots.comparing import find_comparison, rounds_to_compare
from planning.pilots.copying import copies_of
from planning.pilots.forecast import find_plan, plan_chart, why_no_forecast
from planning.pilots.forms import CopyForm, OtherRoundForm
from studies.assignment.budgets import replans_units
from studies.documents.reading import validated
from studies.models import Job, Role
from studies.observations import counted_answers
from studies.web.options import filled
from studies.web.pages import Page, action


class RevisePage(Page):
    template_name = "planning/pilots/revise.html"
    write_role = Role.CURATOR

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        round, (comparison, job) = self.round, find_comparison(self.round)
        copying, origin = round.jobs.filter(task="copy_round").first(), round.spec.copy_of
        return {
            "comparison": comparison,
            "job": job,
            "others": rounds_to_compare(round),
            "copying": copying if copying and copying.state != Job.State.DONE else None,
            "copies": copies_of(round),
            "original": origin and self.study.rounds.filter(slug=origin.round).first(),
            "has_items": not round.kind.own_items(round.spec.settings),
        }

    def get_form_kwargs(self, name: str) -> dict[str, Any]:
        return {"round": self.round} if name == "copy" else {}

    @action("copy", CopyForm, log="Copy the round", role=Role.OWNER)
    def copy(self, instructions: str, **fields: Any) -> HttpResponse | None:
        job = request_copy(
            self.round, validated(CopyOptions, filled(fields) | {"instructions": instructions})
        )
        if job.state != Job.State.DONE:
            return None
        self.say(f"This is the copy of “{self.round.title}”. It is a draft until you open it.")
        return redirect("round", self.study.slug, job.arguments["slug"])

    @action("compare", OtherRoundForm, log="Compare the round with another")
    def compare(self, **fields: Any) -> None:
        request_comparison(self.round, validated(CompareOptions, filled(fields)))


class PlannerPage(Page):
    template_name = "planning/pilots/planner.html"
    write_role = Role.CURATOR

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        rates = AimForm(self.request.GET)
        aim = rates.read(Aim)
        plan, job = find_plan(self.round, aim)
        if replans_units(self.round.spec):
            return {"replanned": True}
        if plan is None:
            reason = why_no_forecast(self.round)
            answered = not reason and counted_answers(self.round).exists()
            return {"job": job, "answered": answered, "no_forecast": reason}
        place, query = (self.study.slug, self.round.slug), aim.model_dump(exclude_none=True)
        chart = linked_chart(plan_chart(plan), "api:forecast-chart", place, **query)
        rates.show_assumptions(plan)
        return {"plan": plan, "job": job, "chart": chart, "rates": rates}

    @action("forecast", log="Forecast the round's reliability")
    def forecast(self) -> None:
        request_forecast(self.round, Seeded())
