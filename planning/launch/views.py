from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect

from planning.launch.checklist import examine_draft, review_draft
from planning.launch.dry_run import find_dry_run, request_dry_run
from planning.options import Rates, Seeded
from planning.views import PricedPage
from studies.models import Round
from studies.web.pages import Page


class Launch(PricedPage):
    """The draft's own page loads this one's parts, so that a large design does not keep it waiting."""

    template_name = "planning/launch/launch.html"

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
    template_name = "planning/launch/dry_run.html"

    def context(self) -> dict[str, Any]:
        tried, job = find_dry_run(self.round)
        outline = tried and tried["report"]
        return {"tried": tried, "job": job, "outline": outline, "part": outline and outline["questions"][0]}
