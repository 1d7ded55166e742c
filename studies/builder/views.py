"""Creating a study from a template or a document, and the builder that edits it."""

from typing import IO, Any
from urllib.parse import quote

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.views.decorators.http import require_safe

from studies.access import holds_role, study_for
from studies.answering.views import work_page
from studies.builder.actions import (
    Outdated,
    check_document,
    create_study,
    revision_of,
    study_document,
    study_yaml,
    update_study,
)
from studies.builder.instructions import add_image
from studies.builder.preview import Rehearsal, as_expected, example_place, obstacles, rehearse, unsaved_round
from studies.builder.templates import TEMPLATES, free_slug, import_samples, template_named
from studies.documents.plain_words import plain_message
from studies.documents.reading import MAX_BYTES, read_document, read_json, validated
from studies.documents.writing import write_yaml
from studies.errors import Fault, Refusal
from studies.items.selection import MOST_VALUES, column_values, filter_columns
from studies.models import Role, Round, Study
from studies.schema.json_schema import document_schema
from studies.schema.study import StudyDocument
from studies.uploads.actions import receive_upload
from studies.uploads.api import main_file
from studies.uploads.choices import Choices, Content
from studies.web.api.base import stream_download
from studies.web.audit import note
from studies.web.pages import Page


class NewStudy(Page):
    template_name = "studies/builder/new_study.html"

    def context(self) -> dict[str, Any]:
        return {"templates": TEMPLATES}

    def do_save(self) -> HttpResponse:
        """Create a study from a typed document."""
        return self._create(self.typed("document"))

    def do_load(self) -> HttpResponse:
        """Create a study from an uploaded document."""
        return self._create(self.uploaded()[1].read(MAX_BYTES + 1))

    def do_judgments(self) -> HttpResponse:
        """Create a study, and upload a file of judgments for its preview."""
        file, title = main_file(self.request.FILES) or self.uploaded(), "Imported judgments"
        # A file's name may be a coder's, and a title is published.
        dated = f"{title}, {date_format(timezone.localtime(), 'j M Y, H:i')}"
        study = create_study(self.user, {"slug": free_slug(title), "title": dated})
        note(self.request, study=study)
        return _to_preview(self.request, study, file, "judgments")

    def _create(self, source: str | bytes) -> HttpResponse:
        study = create_study(self.user, read_document(source))
        note(self.request, study=study)
        self.say("The study is created. Now give it some items.")
        return redirect("items", study.slug)


class FromTemplate(Page):
    template_name = "studies/builder/new_study_template.html"

    def context(self) -> dict[str, Any]:
        template = template_named(self.kwargs["template"])
        rehearsal = rehearse(unsaved_round(None, template.document, 0), samples=template.samples)
        return {"template": template, "preview": _preview_html(self.request, rehearsal)}

    def do_upload(self) -> HttpResponse:
        """Create a study from a template, and upload a file for its preview."""
        file = self.uploaded()
        return _to_preview(self.request, self._create(), file, "items")

    def do_samples(self) -> HttpResponse:
        """Create a study from a template, with its sample items."""
        study = self._create()
        import_samples(study, template_named(self.kwargs["template"]))
        return redirect("document", study.slug)

    def do_later(self) -> HttpResponse:
        """Create a study from a template."""
        return redirect("document", self._create().slug)

    def _create(self) -> Study:
        study = create_study(self.user, template_named(self.kwargs["template"]).adapted(self.typed("title")))
        note(self.request, study=study)
        return study


class Builder(Page):
    """Its script posts the forms, and gets JSON."""

    template_name = "studies/builder/document.html"

    def context(self) -> dict[str, Any]:
        return {
            "boot": {
                **_stored(self.study),
                "schema": document_schema(),
                "columns": filter_columns(self.study),
                "owner": holds_role(self.study, Role.OWNER),
                "check": reverse("document-check", args=[self.study.slug]),
            }
        }

    def do_save(self) -> HttpResponse:
        """Save the document."""
        try:
            update_study(self.study, read_document(self.typed("document")), self.typed("revision"))
        except Outdated as refusal:
            self.study.refresh_from_db()
            return _refused(refusal, refusal.status, theirs=_stored(self.study))
        except Refusal as refusal:
            return _refused(refusal, refusal.status)
        return JsonResponse({"stored": _stored(self.study)})

    def do_image(self) -> HttpResponse:
        """Upload an image."""
        try:
            image = add_image(self.study, *self.uploaded())
        except Refusal as refusal:
            return _refused(refusal, refusal.status)
        return JsonResponse({"markdown": f"![Description]({quote(image.name)})"})


class Check(Page):
    """What the builder shows of a document while it is being edited. Faults are its answer, and no failure."""

    http_method_names = ["post"]
    write_role = Role.VIEWER
    audited = False

    def do_check(self) -> HttpResponse:
        reply: dict[str, Any] = {}
        try:
            data = read_document(self.typed("document"))
            document = validated(StudyDocument, data)
            reply = {"document": document.model_dump(mode="json")}
            if self.typed("yaml"):
                reply["yaml"] = write_yaml(document)
            reply |= self._round(document)
            check_document(self.study, data)
        except Refusal as refusal:
            return _refused(refusal, 200, **reply)
        return JsonResponse(reply)

    def do_expect(self) -> HttpResponse:
        """Turn an answer that was given in the preview into an expected one."""
        try:
            round = self._previewed(validated(StudyDocument, read_document(self.typed("document"))))
            place = example_place(self.typed("screen"))
            if round is None or place is None:
                raise Refusal("Only a check, a practice screen or a quiz screen has an expected answer.")
            return JsonResponse({"expected": as_expected(round, place, read_json(self.typed("value")))})
        except Refusal as refusal:
            return _refused(refusal, 200)

    def do_values(self) -> HttpResponse:
        """List the values of one of the items' columns."""
        try:
            values = column_values(self.study, self.typed("column"), self.typed("query").strip())
        except Refusal as refusal:
            return _refused(refusal, 200)
        return JsonResponse({"values": list(values.items()), "more": len(values) == MOST_VALUES})

    def _previewed(self, document: StudyDocument) -> Round | None:
        slugs, wanted = [round.slug for round in document.rounds], self.typed("round")
        if not slugs:
            return None
        return unsaved_round(self.study, document, slugs.index(wanted) if wanted in slugs else 0)

    def _round(self, document: StudyDocument) -> dict[str, Any]:
        """The previewed round's screen and, for a draft, what would keep it from opening."""
        round = self._previewed(document)
        if round is None:
            return {"preview": {"notes": ["Add a round to see what participants get."]}}
        opened = self.study.rounds.filter(slug=round.slug).exclude(state=Round.State.DRAFT).exists()
        found = [] if opened else [fault._asdict() for fault in obstacles(round)]
        try:
            rehearsal = rehearse(round, self.typed("screen"))
        except Refusal as refusal:
            return {"obstacles": found, "preview": {"notes": [str(refusal)]}}
        preview = {
            "html": _preview_html(self.request, rehearsal),
            "screens": rehearsal.screens,
            "screen": rehearsal.screen,
            "notes": [],
            "standIns": rehearsal.stand_ins,
        }
        return {"obstacles": found, "preview": preview}


@require_safe
def download(request: HttpRequest, study: str) -> StreamingHttpResponse:
    text = study_yaml(study_for(request.user, study))
    return stream_download([text], f"{study}.yaml", "application/yaml")


def _to_preview(
    request: HttpRequest, study: Study, file: tuple[str, IO[bytes]], content: Content
) -> HttpResponse:
    try:
        upload = receive_upload(study, {"file": file}, Choices(content=content))
    except Refusal as refusal:
        messages.error(request, f"The study is created, but its file was refused. {refusal}")
        return redirect("items", study.slug)
    return redirect("upload", study.slug, upload.pk)


def _stored(study: Study) -> dict[str, Any]:
    document, rounds = study_document(study), list(study.rounds.all())
    return {
        "document": StudyDocument.model_validate(document).model_dump(mode="json"),
        "revision": revision_of(document),
        "opened": [round.slug for round in rounds if round.state != Round.State.DRAFT],
        "pages": {round.slug: reverse("round", args=[study.slug, round.slug]) for round in rounds},
    }


def _refused(refusal: Refusal, status: int, **more: Any) -> JsonResponse:
    found = refusal.faults or [Fault("", str(refusal))]
    faults = [{"field": field, "message": plain_message(message)} for field, message in found]
    return JsonResponse({"faults": faults, **more}, status=status)


def _preview_html(request: HttpRequest, rehearsal: Rehearsal) -> str:
    steps = rehearsal.steps
    # As for participants, the instructions wait for the steps before them.
    first = {} if steps["before"] else {"round": steps["round"]}
    boot = {"code": "", "attributes": {}, "preview": rehearsal.assignments, "rehearsal": steps, **first}
    return work_page(request, rehearsal.round, None, **boot).content.decode()
