"""The list of releases, where one is made, and a release's own page."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from gold.formats.catalogue import download, offers
from gold.models import Release
from gold.options import ReleaseOptions
from gold.releases.actions import (
    TASK,
    known_attributes,
    releases_to_retract,
    request_release,
    request_successor,
    retract_release,
    withdrawn_by_release,
)
from gold.releases.card import REASONS, citation, rule_in_words
from gold.releases.comparing import compare_releases
from gold.releases.reading import find_release
from studies.access import study_for
from studies.documents.reading import validated
from studies.errors import Refusal
from studies.models import Job
from studies.pages.page import Page

PAGE_SIZE = 20
TABLES = {
    "": "Gold",
    "judgments": "Judgments",
    "distributions": "Label distributions",
    "exclusions": "Left out",
}


class Releases(Page):
    template_name = "gold/releases.html"

    def context(self) -> dict[str, Any]:
        page = self.paged(self.study.releases.all(), PAGE_SIZE)
        job = self.study.jobs.filter(task=TASK).first()
        rounds, last = list(self.study.rounds.exclude(opened=None)), self.study.releases.first()
        chosen = last.manifest["options"] if last else ReleaseOptions().model_dump()
        chosen = chosen | {"rounds": [round.slug for round in rounds], "notes": ""}
        return {
            "page": page,
            "to_retract": releases_to_retract(self.study),
            "job": job if job and job.state != Job.State.DONE else None,
            "rounds": rounds,
            "groups": ("thread", "topic", "target"),
            "attributes": known_attributes(self.study),
            "chosen": self._posted() if self.request.method == "POST" else chosen,
        }

    def do_release(self) -> None:
        """Make a release."""
        options = validated(ReleaseOptions, self._posted())
        if not options.rounds:
            raise Refusal("Choose at least one round.")
        request_release(self.study, options)

    def _posted(self) -> dict[str, Any]:
        form = self.request.POST
        splits = {name: self.typed(name) or None for name in ("validation", "test", "group_by")}
        return {
            **{name: form.getlist(name) for name in ("rounds", "columns", "attributes")},
            **{name: self.typed(name) or None for name in ("seed", "license", "creator", "url", "notes")},
            "texts": "ids_only" not in form,
            "splits": splits | {"redraw": "redraw" in form} if "split" in form else None,
        }


class OneRelease(Page):
    template_name = "gold/release.html"

    @property
    def release(self) -> Release:
        return find_release(self.study, self.kwargs["number"])

    def context(self) -> dict[str, Any]:
        release = self.release
        formats = [] if release.retracted else [offer for offer in offers(release) if offer.title]
        others = list(self.study.releases.exclude(pk=release.pk).values_list("number", "replaces"))
        return {
            "release": release,
            "withdrawn": withdrawn_by_release(self.study).get(release.number),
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

    def do_retract(self) -> None:
        """Retract a release."""
        retract_release(self.release, self.typed("reason"))

    def do_succeed(self) -> HttpResponse:
        """Build a release's successor."""
        request_successor(self.release)
        return redirect("releases", self.study.slug)


class Comparing(Page):
    template_name = "gold/comparison.html"

    def context(self) -> dict[str, Any]:
        other = self.typed("with")
        if not other.isdecimal() or len(other) > 9:
            raise Refusal("Choose the release to compare with, on this release's page.")
        numbers = sorted([int(other), self.kwargs["number"]])
        comparison = compare_releases(*(find_release(self.study, number) for number in numbers))
        return {**comparison.summary, "page": self.paged(comparison.changes, 100)}


@require_safe
def file(request: HttpRequest, study: str, number: int, name: str) -> HttpResponseBase:
    return download(find_release(study_for(request.user, study), number), name)
