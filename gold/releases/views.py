"""The list of releases, where one is made, and a release's own page."""

from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from gold.formats.catalogue import download, offers
from gold.licences import LICENCES, find_licence
from gold.models import Release
from gold.options import ReleaseOptions
from gold.releases.actions import (
    TASK,
    known_attributes,
    request_release,
    request_successor,
    retract_release,
)
from gold.releases.card import REASONS, citation, rule_in_words, why_amended
from gold.releases.comparing import compare_releases
from gold.releases.preview import preview_release
from gold.releases.queries import find_release
from studies.access import study_for
from studies.documents.reading import validated
from studies.errors import Refusal
from studies.models import Job, Study
from studies.web.pages import Page

PAGE_SIZE = 20
CARRIED_OVER = ("texts", "columns", "attributes", "splits", "seed", "license", "creator", "url")
"""From the last release into the form. Names, free text and small groups are never published by habit."""
PREVIEWED = ("rounds", "texts", "columns", "attributes", "names", "free_text", "min_group")
TABLES = {
    "": "Gold",
    "judgments": "Judgments",
    "distributions": "Label distributions",
    "exclusions": "Left out",
}


class Releases(Page):
    template_name = "gold/releases/releases.html"

    def get(self, request: HttpRequest, **path: Any) -> HttpResponse:
        if request.headers.get("HX-Target") != "personal":
            return self.show()
        study = study_for(self.user, self.kwargs["study"])
        return render(request, "gold/releases/preview.html", _preview(study, _choices(request.GET)))

    def context(self) -> dict[str, Any]:
        page = self.paged(self.study.releases.all(), PAGE_SIZE)
        job = self.study.jobs.filter(task=TASK).first()
        rounds, last = list(self.study.rounds.exclude(opened=None)), self.study.releases.first()
        if self.request.method == "POST":
            chosen = _choices(self.request.POST)
        else:
            chosen = ReleaseOptions(rounds=[round.slug for round in rounds]).model_dump()
            chosen |= {key: last.manifest["options"][key] for key in CARRIED_OVER} if last else {}
        attributes = known_attributes(self.study)
        chosen["attributes"] = [name for name in chosen["attributes"] if name in attributes]
        return {
            "page": page,
            "job": job if job and job.state != Job.State.DONE else None,
            "rounds": rounds,
            "groups": ("thread", "topic", "target"),
            "attributes": attributes,
            "chosen": chosen,
            "licences": LICENCES,
            "licence": find_licence(chosen["license"] or ""),
            **_preview(self.study, chosen),
        }

    def do_release(self) -> None:
        """Make a release."""
        options = validated(ReleaseOptions, _choices(self.request.POST))
        if not options.rounds:
            raise Refusal("Choose at least one round.")
        request_release(self.study, options)


def _choices(form: QueryDict) -> dict[str, Any]:
    typed = {name: form.get(name, "").replace("\r\n", "\n") or None for name in form}
    splits = {name: typed.get(name) for name in ("validation", "test", "group_by")}
    other = typed.get("license") == "other" and typed.get("other_license")
    return {
        **{name: form.getlist(name) for name in ("rounds", "columns", "attributes")},
        **{name: typed.get(name) for name in ("seed", "min_group", "creator", "url", "notes")},
        **{name: name in form for name in ("names", "free_text")},
        "license": other or typed.get("license"),
        "texts": "ids_only" not in form,
        "splits": splits | {"redraw": "redraw" in form} if "split" in form else None,
    }


def _preview(study: Study, chosen: dict[str, Any]) -> dict[str, Any]:
    if not chosen["rounds"]:
        return {"no_preview": "Choose at least one round."}
    try:
        options = validated(ReleaseOptions, {key: chosen[key] for key in PREVIEWED})
    except Refusal as refusal:
        return {"no_preview": str(refusal)}
    return {"preview": preview_release(study, options)}


class OneRelease(Page):
    template_name = "gold/releases/release.html"

    @property
    def release(self) -> Release:
        return find_release(self.study, self.kwargs["number"])

    def context(self) -> dict[str, Any]:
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

    def do_retract(self) -> None:
        """Retract a release."""
        retract_release(self.release, self.typed("reason"))

    def do_succeed(self) -> HttpResponse:
        """Build a release's successor."""
        request_successor(self.release)
        return redirect("releases", self.study.slug)


class Comparing(Page):
    template_name = "gold/releases/comparison.html"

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
