"""The page of a round's codebook, and the one that asks before it is changed."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect

from studies.codebook.actions import TASK, request_change
from studies.codebook.forms import ChangeForm, ConfirmationForm, chosen_change
from studies.codebook.plans import labels_of
from studies.codebook.queries import codebook_of
from studies.codebook.tasks import preview_change
from studies.errors import Refusal
from studies.models import Job, Role
from studies.rounds.progress import measure_progress
from studies.web.forms import cleaned
from studies.web.pages import Page, action


class CodebookPage(Page):
    template_name = "studies/codebook/codebook.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        job = self.round.jobs.filter(task=TASK).first()
        current = job and job.arguments["change"]["version"] == self.round.codebook_version
        return {
            "codebook": codebook_of(self.round),
            "job": job if job and current and job.state != Job.State.DONE else None,
            "with_retired": [labels.key for labels in self.round.with_retired],
            "progress": measure_progress([self.round])[self.round.pk],
        }


class CodebookChangePage(Page):
    template_name = "studies/codebook/change.html"
    read_role = Role.OWNER

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        try:
            change = chosen_change(**cleaned(ChangeForm(self.request.GET)))
            labels = labels_of(self.round, change.question, change.labels)
            findings = preview_change.for_page(self.round, self.round.unit_count, change=change.model_dump())
        except Refusal as refusal:
            return {"problem": " ".join(fault.message for fault in refusal.faults) or refusal}
        names = {option.key: option.shown_name for option in labels.options}
        counts = findings.result["by_label"] if findings.result else {}
        return {
            "change": change,
            "names": [names[key] for key in labels.keys if key in change.labels and key != change.into],
            "into": names.get(change.into or "", change.name or change.into),
            "counts": [(names[key], counts[key]) for key in labels.keys if key in counts],
            "findings": findings,
            "effects": findings.result,
        }

    @action("change", ConfirmationForm, log="Merge, retire or restore labels")
    def change(self, version: int) -> HttpResponse:
        change = chosen_change(**cleaned(ChangeForm(self.request.GET)), version=version)
        if request_change(self.round, change).state == Job.State.DONE:
            self.say(f"The codebook is now at version {version + 1}.")
        return redirect("codebook", self.study.slug, self.round.slug)
