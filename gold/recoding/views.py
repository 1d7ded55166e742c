"""The page on which items are sent back for recoding."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect

from gold.recoding.actions import TASK, call_off_recoding, request_recoding
from gold.recoding.forms import RecodingForm, chosen_recoding
from gold.recoding.queries import check_choice
from gold.recoding.tasks import preview_recoding
from studies.assignment.recoding import awaiting_recoding
from studies.codes import digest_of
from studies.errors import Refusal
from studies.models import Job, Role
from studies.web.audit import note
from studies.web.forms import cleaned
from studies.web.pages import Page, action


class RecodingPage(Page):
    """The page loads again while a job counts, and an address is too short for many ids. So the session has them."""

    template_name = "gold/recoding/recoding.html"
    read_role = Role.OWNER

    def previewed(self) -> RecodingForm:
        """Unbound, unless the address names the choice that was previewed last."""
        kept = self.request.session.get("recoding", {})
        return RecodingForm(self.round, data=kept.get(self.request.GET.get("choice")))

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        form, job = self.previewed(), self.round.jobs.filter(task=TASK).first()
        found = {
            "form": form,
            "job": job if job and job.state != Job.State.DONE and not form.is_bound else None,
            "waiting": awaiting_recoding(self.round).count(),
        }
        if not form.is_bound:
            return found
        try:
            check_choice(self.round, choice := chosen_recoding(**cleaned(form)))
        except Refusal as refusal:
            return found | {"problem": " ".join(fault.message for fault in refusal.faults) or refusal}
        findings = preview_recoding.for_page(self.round, self.round.unit_count, choice=choice.model_dump())
        return found | {"findings": findings, "effects": findings.result}

    @action("preview", log=None)
    def preview(self) -> HttpResponse:
        data = {name: self.request.POST.get(name, "") for name in RecodingForm.base_fields}
        self.request.session["recoding"] = {(code := digest_of(repr(data))[:16]): data}
        return redirect(f"{self.request.path}?choice={code}#preview")

    @action("send_back", log="Send items back for recoding")
    def send(self) -> HttpResponse:
        if not (form := self.previewed()).is_bound:
            raise Refusal("You have previewed other items since. Choose these again.")
        choice = chosen_recoding(**cleaned(form))
        if done := request_recoding(self.round, choice).result:
            self.say(f"Answers sent back to their coders: {done['answers']:,}.")
        return redirect("recoding", self.study.slug, self.round.slug)

    @action("call_off", log="Call off the recoding that still waits")
    def call_off(self) -> HttpResponse:
        note(self.request, answers=call_off_recoding(self.round))
        self.say("The answers that were waiting stay as they are.")
        return redirect("recoding", self.study.slug, self.round.slug)
