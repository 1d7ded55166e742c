from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect

from agreement.analysis.options import from_query
from agreement.display.charts.downloads import linked_chart
from planning.options import Aim, CompareOptions, CopyOptions, Seeded
from planning.pilots.charts import plan_chart
from planning.pilots.comparing import find_comparison, request_comparison, rounds_to_compare
from planning.pilots.copying import copies_of, name_copy, request_copy
from planning.pilots.forecast import find_plan, has_reliability, request_forecast
from planning.views import PricedPage
from studies.assignment.budgets import replans_units
from studies.documents.reading import validated
from studies.models import Job, Role
from studies.observations import counted_answers
from studies.web.pages import Page


class Revise(Page):
    template_name = "planning/pilots/revise.html"
    write_role = Role.CURATOR
    action_roles = {"copy": Role.OWNER}

    def context(self) -> dict[str, Any]:
        round, (comparison, job) = self.round, find_comparison(self.round)
        copying, origin = round.jobs.filter(task="copy_round").first(), round.spec.copy_of
        return {
            "comparison": comparison,
            "job": job,
            "others": rounds_to_compare(round),
            "copying": copying if copying and copying.state != Job.State.DONE else None,
            "copies": copies_of(round),
            "original": origin and self.study.rounds.filter(slug=origin.round).first(),
            "answered": counted_answers(round).exists(),
            "has_items": not round.kind.own_items(round.spec.settings),
            "next_name": dict(zip(("slug", "title"), name_copy(round), strict=True)),
            "study_has_more": round.spec.items or (round.opened and round.items_seen < self.study.item_count),
        }

    def do_copy(self) -> HttpResponse | None:
        """Copy the round."""
        names = ("slug", "title", "items", "size", "seed")
        fields = {name: self.typed(name) for name in names if self.typed(name)}
        job = request_copy(
            self.round, validated(CopyOptions, fields | {"instructions": self.typed("instructions")})
        )
        if job.state != Job.State.DONE:
            return None
        self.say(f"This is the copy of “{self.round.title}”. It is a draft until you open it.")
        return redirect("round", self.study.slug, job.arguments["slug"])

    def do_compare(self) -> None:
        """Compare the round with another."""
        request_comparison(self.round, from_query(CompareOptions, {"other": self.typed("other")}))


class Planner(PricedPage):
    template_name = "planning/pilots/planner.html"
    write_role = Role.CURATOR

    def context(self) -> dict[str, Any]:
        aim, form = self.rates(Aim)
        plan, job = find_plan(self.round, aim)
        if replans_units(self.round.spec):
            return {"replanned": True}
        if plan is None:
            answered = has_reliability(self.round) and counted_answers(self.round).exists()
            return {"job": job, "answered": answered, "scored": has_reliability(self.round)}
        place, query = (self.study.slug, self.round.slug), aim.model_dump(exclude_none=True)
        chart = linked_chart(plan_chart(plan), "api:forecast-chart", place, **query)
        return {"plan": plan, "job": job, "chart": chart, **form}

    def do_forecast(self) -> None:
        """Forecast the round's reliability."""
        request_forecast(self.round, Seeded())
