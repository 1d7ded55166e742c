"""The Recruitment tab: outcomes and pay, the way in, the recruitment table, Prolific and its orders."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.decorators import method_decorator
from django.views.decorators.cache import never_cache

from crowd.admission.outcomes import codes_in_use, latecomers_complete
from crowd.admission.steps.consent import consent_forms
from crowd.models import Outcome
from crowd.prolific.terms import ENTRY
from crowd.recruitment.invitations import invite_annotators, personal_link, revoke_invitation
from crowd.recruitment.queries import entry_round, recruits_of, summarise_recruitment, visit_of
from crowd.study_keys import plan_of
from studies.models import Role
from studies.schema.recruitment import Recruitment
from studies.screens.instructions import render_instructions
from studies.web.audit import note
from studies.web.links import join_url
from studies.web.pages import Page


class RecruitmentPage(Page):
    def context(self) -> dict[str, Any]:
        return {"plan": plan_of(self.study), "entry": entry_round(self.study, self.typed("round"))}


class Overview(RecruitmentPage):
    template_name = "crowd/recruitment/recruitment.html"

    def context(self) -> dict[str, Any]:
        shared, summary = super().context(), summarise_recruitment(self.study)
        plan, entry = shared["plan"], shared["entry"]
        codes = codes_in_use(self.study)
        practised = [round for round in self.study.rounds.all() if round.spec.training or round.spec.quiz]
        speaks = plan.warning or plan.consent or plan.questionnaire or plan.screening or plan.debriefing
        link = join_url(self.request, entry) if entry and entry.opened else ""
        return {
            **shared,
            **summary,
            "endings": [(one.label, summary["outcomes"][one], codes[one]) for one in Outcome],
            "codes_made": codes != plan.recruitment.codes.model_dump(),
            "latecomers_complete": latecomers_complete(self.study),
            "unfinished": summary["joined"] - sum(summary["outcomes"].values()),
            "link": link and link + (ENTRY if summary["source"] == "prolific" else ""),
            "practised": practised,
            "bare": not (practised or speaks or plan.recruitment != Recruitment()),
            "forms": [
                (form, render_instructions(self.study, form.text)) for form in consent_forms(self.study)
            ],
        }


@method_decorator(never_cache, name="dispatch")
class People(RecruitmentPage):
    template_name = "crowd/recruitment/recruits.html"
    read_role = Role.OWNER

    def context(self) -> dict[str, Any]:
        shared, query = super().context(), self.typed("q").strip()
        page = self.paged(recruits_of(self.study, query))
        link = join_url(self.request, shared["entry"]) if shared["entry"] else ""
        rows = [
            (one, one.participant and visit_of(one.participant), personal_link(one, link)) for one in page
        ]
        return {**shared, "page": page, "rows": rows, "query": query, "rounds": self.study.rounds.all()}

    def get(self, request: HttpRequest, **path: Any) -> HttpResponse:
        """Read the recruitment table."""
        note(request)
        return super().get(request, **path)

    def do_invite(self) -> None:
        """Invite annotators by name."""
        invite_annotators(self.study, self.typed("names").splitlines())
        self.say("Send each person their own link.")

    def do_revoke(self) -> None:
        """Revoke an invitation."""
        revoke_invitation(self.study, self.typed_id("recruit"))
        self.say("That link no longer works.")
