"""The Recruitment tab: outcomes and pay, the way in, and the recruitment table."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.decorators import method_decorator
from django.views.decorators.cache import never_cache

from crowd.admission.outcomes import codes_in_use, latecomers_complete
from crowd.models import Outcome
from crowd.prolific.terms import ENTRY
from crowd.recruitment.actions import invite_annotators, personal_link, revoke_invitation
from crowd.recruitment.forms import InviteesForm, RecruitFilterForm, RecruitForm
from crowd.recruitment.queries import consent_forms, entry_round, recruits_of, summarise_recruitment, visit_of
from studies.models import Role
from studies.schema.recruitment import Recruitment
from studies.screens.instructions import render_instructions
from studies.web.addresses import join_url
from studies.web.audit import record_as
from studies.web.forms import cleaned
from studies.web.pages import Page, action


class RecruitmentTabPage(Page):
    def get_context_data(self, **context: Any) -> dict[str, Any]:
        query = cleaned(RecruitFilterForm(self.request.GET))
        return {
            "plan": self.study.spec,
            "entry": entry_round(self.study, query["round"]),
            "query": query["q"],
        }


class RecruitmentPage(RecruitmentTabPage):
    template_name = "crowd/recruitment/recruitment.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        shared, summary = super().get_context_data(), summarise_recruitment(self.study)
        plan, entry = shared["plan"], shared["entry"]
        codes = codes_in_use(self.study)
        practised = [round for round in self.study.rounds.all() if round.spec.exercises]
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
            "consent_forms": [
                (form, render_instructions(self.study, form.text)) for form in consent_forms(self.study)
            ],
        }


@method_decorator(never_cache, name="dispatch")
class RecruitsPage(RecruitmentTabPage):
    template_name = "crowd/recruitment/recruits.html"
    read_role = Role.OWNER

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        shared = super().get_context_data()
        page = self.paged(recruits_of(self.study, shared["query"]))
        link = join_url(self.request, shared["entry"]) if shared["entry"] else ""
        rows = [
            (one, one.participant and visit_of(one.participant), personal_link(one, link)) for one in page
        ]
        return {**shared, "page": page, "rows": rows, "rounds": self.study.rounds.all()}

    def get(self, request: HttpRequest, *arguments: Any, **path: Any) -> HttpResponse:
        record_as(request, "get", "Read the recruitment table")
        return super().get(request, **path)

    @action("invite", InviteesForm, log="Invite annotators by name")
    def invite(self, names: str) -> None:
        invite_annotators(self.study, names.splitlines())
        self.say("Send each person their own link.")

    @action("revoke", RecruitForm, log="Revoke an invitation")
    def revoke(self, recruit: int) -> None:
        revoke_invitation(self.study, recruit)
        self.say("That link no longer works.")
