"""A draft's checklist and estimate, and the report of its dry run."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect

from planning.forms import RatesForm
from planning.launch.actions import request_dry_run
from planning.launch.checklist import review_draft
from planning.launch.queries import find_dry_run
from planning.launch.tasks import examine_draft
from planning.options import Rates, Seeded
from studies.models import Round
from studies.web.pages import Page, action


class LaunchPage(Page):
    """The draft's own page loads this one's parts, so that a large design does not keep it waiting."""

    template_name = "planning/launch/launch.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        if self.round.state != Round.State.DRAFT:
            return {}
        findings = examine_draft.for_page(self.round, self.study.item_total)
        if findings.result is None:
            return {"examining": findings.job}
        rates, (tried, job) = RatesForm(self.request.GET), find_dry_run(self.round)
        review = review_draft(self.round, rates.read(Rates), findings.result)
        if review["estimate"]:
            rates.show_assumptions(review["estimate"])
        return {**review, "rates": rates, "tried": tried, "job": job}

    @action("dry_run", log="Start a dry run")
    def dry_run(self) -> HttpResponse:
        request_dry_run(self.round, Seeded())
        return redirect("dry-run", self.study.slug, self.round.slug)


class DryRunPage(Page):
    template_name = "planning/launch/dry_run.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        tried, job = find_dry_run(self.round)
        outline = tried and tried["report"]
        return {"tried": tried, "job": job, "outline": outline, "part": outline and outline["questions"][0]}
