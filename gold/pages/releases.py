"""The list of releases, where one is made, and a release's own page."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.views.decorators.http import require_safe

from gold.formats.catalogue import download
from gold.options import ReleaseOptions
from gold.releases.actions import TASK, known_attributes, request_release, withdrawn_by_release
from gold.releases.reading import find_release
from studies.access import study_for
from studies.documents.reading import validated
from studies.errors import Refusal
from studies.models import Job
from studies.pages.page import Page

PAGE_SIZE = 20


class Releases(Page):
    template_name = "gold/releases.html"

    def context(self) -> dict[str, Any]:
        page = Paginator(self.study.releases.all(), PAGE_SIZE).get_page(self.typed("page"))
        withdrawn, job = withdrawn_by_release(self.study), self.study.jobs.filter(task=TASK).first()
        rounds, last = list(self.study.rounds.exclude(opened=None)), self.study.releases.first()
        chosen = last.manifest["options"] if last else ReleaseOptions().model_dump()
        chosen = chosen | {"rounds": [round.slug for round in rounds], "notes": ""}
        return {
            "page": page,
            "rows": [(release, withdrawn.get(release.number)) for release in page],
            "to_retract": list(self.study.releases.filter(number__in=withdrawn, retracted=None)),
            "job": job if job and job.state != Job.State.DONE else None,
            "rounds": rounds,
            "attributes": known_attributes(self.study),
            "chosen": self._posted() if self.request.method == "POST" else chosen,
        }

    def do_release(self) -> None:
        options = validated(ReleaseOptions, self._posted())
        if not options.rounds:
            raise Refusal("Choose at least one round.")
        request_release(self.study, options)

    def _posted(self) -> dict[str, Any]:
        form = self.request.POST
        splits = {name: self.typed(name) or None for name in ("validation", "test", "group_by")}
        return {
            **{name: form.getlist(name) for name in ("rounds", "columns", "attributes")},
            **{name: self.typed(name) or None for name in ("seed", "license", "creator", "notes")},
            "texts": "ids_only" not in form,
            "splits": splits | {"redraw": "redraw" in form} if "split" in form else None,
        }


@require_safe
def file(request: HttpRequest, study: str, number: int, name: str) -> HttpResponseBase:
    return download(find_release(study_for(request.user, study), number), name)
