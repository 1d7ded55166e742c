"""Launching, revising and planning a round in the browser."""

from typing import Any, TypeVar

from django.http import HttpResponse
from django.shortcuts import redirect

from agreement.downloads import linked_chart
from agreement.options import from_query
from crowd.pay import cents_of
from planning.charts import plan_chart
from planning.checklist import examine_draft, review_draft
from planning.comparing import find_comparison, request_comparison, rounds_to_compare
from planning.copying import copies_of, name_copy, request_copy
from planning.dry_run import find_dry_run, request_dry_run
from planning.options import Aim, CompareOptions, CopyOptions, Rates, Seeded
from planning.planner import find_plan, has_reliability, request_forecast
from studies.depths import replans_units
from studies.documents.reading import validated
from studies.errors import Refusal
from studies.models import Job, Role, Round
from studies.observations import counted_answers
from studies.pages.page import Page

Chosen = TypeVar("Chosen", bound=Rates)


class PricedPage(Page):
    def rates(self, model: type[Chosen]) -> tuple[Chosen, dict[str, Any]]:
        """What the query asks for, and what its form shows. What cannot be read is said, and left at its default."""
        entered = {
            name: self.typed(name) for name in (*model.model_fields, "hourly") if name != "hourly_cents"
        }
        fields = dict(entered)
        try:
            if hourly := fields.pop("hourly"):
                fields["hourly_cents"] = str(cents_of(hourly))
            return from_query(model, fields), {"entered": entered}
        except Refusal as refusal:
            return model(), {"entered": entered, "misread": refusal}


class Launch(PricedPage):
    """The draft's own page loads this one's parts, so that a large design does not keep it waiting."""

    template_name = "planning/launch.html"

    def context(self) -> dict[str, Any]:
        if self.round.state != Round.State.DRAFT:
            return {}
        findings = examine_draft.for_page(self.round, self.study.item_total)
        if findings.result is None:
            return {"examining": findings.job}
        (rates, form), (tried, job) = self.rates(Rates), find_dry_run(self.round)
        return {**review_draft(self.round, rates, findings.result), **form, "tried": tried, "job": job}

    def do_dry_run(self) -> HttpResponse:
        """Start a dry run."""
        request_dry_run(self.round, Seeded())
        return redirect("dry-run", self.study.slug, self.round.slug)


class DryRun(Page):
    template_name = "planning/dry_run.html"

    def context(self) -> dict[str, Any]:
        tried, job = find_dry_run(self.round)
        outline = tried and tried["report"]
        return {"tried": tried, "job": job, "outline": outline, "part": outline and outline["questions"][0]}


class Revise(Page):
    template_name = "planning/revise.html"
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
    template_name = "planning/planner.html"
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
