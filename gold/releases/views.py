"""The list of releases, where one is made, and a release's own page."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from gold.curation.rules import rule_in_words
from gold.formats.catalogue import download, offers
from gold.models import Release
from gold.options import ReleaseOptions
from gold.releases.actions import TASK, request_release, request_successor, retract_release
from gold.releases.card import REASONS, citation, why_amended
from gold.releases.comparing import compare_releases
from gold.releases.forms import OtherReleaseForm, ReleaseForm, RetractionForm
from gold.releases.queries import find_release
from studies.access import study_for
from studies.documents.reading import validated
from studies.errors import Refusal
from studies.models import Job
from studies.web.forms import valid_fields
from studies.web.pages import Page, action

PAGE_SIZE = 20
TABLES = {
    "": "Gold",
    "judgments": "Judgments",
    "later": "Answers after discussion",
    "replaced": "Answers before recoding",
    "codebook": "Changes to the codebook",
    "distributions": "Label distributions",
    "model-labels": "Model-labelled",
    "exclusions": "Left out",
}


class ReleasesPage(Page):
    template_name = "gold/releases/releases.html"

    def get(self, request: HttpRequest, *arguments: Any, **path: Any) -> HttpResponse:
        if request.headers.get("HX-Target") != "personal":
            return self.show()
        form = ReleaseForm(study_for(self.user, self.kwargs["study"]), data=request.GET)
        return render(request, "gold/releases/preview.html", {"preview": form.preview()})

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        job = self.study.jobs.filter(task=TASK).first()
        return {
            "page": self.paged(self.study.releases.all(), PAGE_SIZE),
            "job": job if job and job.state != Job.State.DONE else None,
            "has_opened": self.study.rounds.exclude(opened=None).exists(),
        }

    def get_form_kwargs(self, name: str) -> dict[str, Any]:
        return {"study": self.study}

    @action("release", ReleaseForm, log="Make a release")
    def release(self, **fields: Any) -> None:
        request_release(self.study, validated(ReleaseOptions, fields))


class ReleasePage(Page):
    template_name = "gold/releases/release.html"

    @property
    def release(self) -> Release:
        return find_release(self.study, self.kwargs["number"])

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        release = self.release
        try:
            formats, unavailable = [offer for offer in offers(release) if offer.title], ""
        except Refusal as refusal:
            formats, unavailable = [], str(refusal)
        others = list(self.study.releases.exclude(pk=release.pk).values_list("number", "replaces"))
        return {
            "release": release,
            "unavailable": unavailable,
            "amendment": why_amended(release),
            "rounds": [
                round
                | {
                    "formats": [offer for offer in formats if offer.round == round["slug"]],
                    "rule": round["rule"] and rule_in_words(round["rule"]),
                    "left_out": [one | {"reason": REASONS[one["reason"]]} for one in round["left_out"]],
                    "tables": [
                        one | {"title": TABLES[one["name"].partition(".")[2]]} for one in round["tables"]
                    ],
                }
                for round in release.rounds
            ],
            "formats": [offer for offer in formats if not offer.round],
            "citation": citation(release),
            "others": [number for number, _ in others],
            "earlier": next((number for number, _ in others if number < release.number), None),
            "successor": next((number for number, replaces in others if replaces == release.number), None),
        }

    @action("retract", RetractionForm, log="Retract a release")
    def retract(self, reason: str) -> None:
        retract_release(self.release, reason)

    @action("succeed", log="Build a release's successor")
    def succeed(self) -> HttpResponse:
        request_successor(self.release)
        return redirect("releases", self.study.slug)


class ReleaseComparisonPage(Page):
    template_name = "gold/releases/comparison.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        if (other := valid_fields(OtherReleaseForm(self.request.GET)).get("with")) is None:
            raise Refusal("Choose the release to compare with, on this release's page.")
        numbers = sorted([other, self.kwargs["number"]])
        comparison = compare_releases(*(find_release(self.study, number) for number in numbers))
        return {**comparison.summary, "page": self.paged(comparison.changes, 100)}


@require_safe
def file(request: HttpRequest, study: str, number: int, name: str) -> HttpResponseBase:
    return download(find_release(study_for(request.user, study), number), name)
