"""An upload's preview, where it is mapped, prepared and imported."""

from typing import Any

from django.http import FileResponse, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from studies.access import study_for
from studies.documents.reading import MAX_BYTES, read_document, validated
from studies.documents.writing import write_yaml
from studies.errors import Conflict, Missing, Refusal
from studies.judgments import Layout
from studies.judgments.shapes.long import SOLE_ANNOTATOR
from studies.models import Role, Upload
from studies.uploads import actions
from studies.uploads.api import companion_files, layout_download, main_file, original_download
from studies.uploads.choices import Choices
from studies.uploads.forms import typed_choices
from studies.uploads.items.columns import may_be_a_text
from studies.uploads.judgments.contributions import open_to_files
from studies.uploads.judgments.fitting import coder_named_by
from studies.uploads.judgments.planning import importing_kinds
from studies.uploads.layout_form import COLUMNS_AT_ONCE, ROLE_NAMES, LayoutForm
from studies.web.pages import Page

STEP_NAMES = {
    "keywords": "Filter by keywords",
    "strip_hashtags": "Strip trailing hashtags",
    "replace_links": "Replace links",
    "replace_users": "Replace user names",
    "spell_emoji": "Spell out emoji",
    "length": "Limit the length",
    "near_duplicates": "Near-duplicates",
    "sample": "Draw a sample",
}


class OneUpload(Page):
    template_name = "studies/uploads/upload.html"
    read_role = Role.OWNER

    def upload(self) -> Upload:
        return actions.find_upload(self.study, self.kwargs["upload"])

    def context(self) -> dict[str, Any]:
        upload = self.upload()
        preview = upload.preview or {}
        mapping, columns = preview.get("mapping", {}), preview.get("columns", [])
        choices, names = (
            Choices.model_validate(upload.choices),
            ROLE_NAMES.get(preview.get("content", ""), {}),
        )
        kind = importing_kinds().get(preview.get("kind") or "")
        plan = choices.prepare
        steps = (upload.result or preview).get("steps", [])
        return {
            "upload": upload,
            "preview": preview,
            "prepare": upload.choices.get("prepare", {}),
            "prepared": bool(plan),
            "has_original": upload.file()[0].exists(),
            "plan": write_yaml(plan),
            "labels": preview.get("labels", {}).items(),
            "steps": [(STEP_NAMES[effect["step"]], effect) for effect in steps],
            "mapped": [(names.get(role, role), chosen) for role, chosen in mapping.items() if chosen],
            "rounds": open_to_files(self.study),
            "strata": [
                name for name in columns[:50] if [name] not in (mapping.get("text"), mapping.get("id"))
            ],
            "kinds": importing_kinds().values(),
            "kind": kind,
            "takes_target": kind and "target" in kind.Settings.model_fields,
            "companions": [(part, upload.files.get(part)) for part in actions.COMPANIONS],
            "rows": [list(zip(preview["header"], row, strict=True)) for row in preview.get("rows", [])],
            "draft": self.study.rounds.filter(state="draft").first(),
            **(self._mapping(upload, choices) if preview and upload.result is None else {}),
        }

    def _mapping(self, upload: Upload, choices: Choices) -> dict[str, Any]:
        preview, form = upload.preview or {}, LayoutForm(upload, first=self._first_column())
        layout, text = preview.get("layout") or {}, form.roles.get("text")
        unranked = layout.get("level") == "nominal" and not (choices.layout.level or choices.add_to)
        headed = form.content == "items" and choices.layout.header is None
        return {
            "form": form,
            "earlier": form.first and max(form.first - COLUMNS_AT_ONCE, 0) + 1,
            "later": form.shown.stop + 1 if form.shown.stop < len(form.columns) else 0,
            "last": (len(form.columns) - 1) // COLUMNS_AT_ONCE * COLUMNS_AT_ONCE + 1,
            "order": layout.get("labels") if unranked else None,
            "coder": coder_named_by(upload.name) if preview.get("annotator") == SOLE_ANNOTATOR else "",
            "doubts_header": headed and text and may_be_a_text(text[0], layout.get("header")),
            "chosen": bool(choices.layout.decided() or choices.columns or choices.empty_texts),
        }

    def do_change(self) -> HttpResponse | None:
        """Change how an upload is read."""
        try:
            self._revise()
        except (Conflict, Missing):
            raise
        except Refusal as refusal:
            # htmx shows only replies that succeed.
            return self.show(refusal=refusal, typed=self.request.POST)
        return None

    def do_import(self) -> None:
        """Import an upload."""
        upload = self.upload()
        if upload.state in (Upload.State.READY, Upload.State.REFUSED):
            upload = self._revise()
        if upload.state != Upload.State.READING and not (upload.preview or {}).get("problem"):
            actions.import_upload(upload)

    def do_add(self) -> HttpResponse:
        """Upload a further file for an imported round."""
        choices = validated(
            Choices, {"content": "judgments", "add_to": (self.upload().result or {}).get("round")}
        )
        files = {"file": main_file(self.request.FILES) or self.uploaded()}
        return redirect("upload", self.study.slug, actions.receive_upload(self.study, files, choices).pk)

    def do_drop_items(self) -> None:
        """Remove an upload's file of items."""
        actions.remove_companion(self.upload(), "items")

    def do_drop_participants(self) -> None:
        """Remove an upload's file of participants."""
        actions.remove_companion(self.upload(), "participants")

    def do_discard(self) -> HttpResponse:
        """Discard an upload."""
        actions.discard_upload(self.upload())
        return redirect("items", self.study.slug)

    def _revise(self) -> Upload:
        upload = self.upload()
        files = companion_files(self.request.FILES)
        choices = validated(
            Choices, typed_choices(upload, self.request.POST, self._first_column(), self._saved())
        )
        if files or choices != Choices.model_validate(upload.choices):
            actions.revise_upload(upload, choices, files)
        return upload

    def _first_column(self) -> int:
        return self.typed_id("column") - 1

    def _saved(self) -> Layout | None:
        if (file := self.request.FILES.get("saved")) is None:
            return None
        try:
            return validated(Layout, read_document(file.read(MAX_BYTES + 1)))
        except Refusal as refusal:
            raise Refusal(f"{file.name} is no layout. {refusal}") from None


@require_safe
def layout(request: HttpRequest, study: str, upload: int) -> StreamingHttpResponse:
    return layout_download(actions.find_upload(study_for(request.user, study, Role.OWNER), upload))


@require_safe
def original(request: HttpRequest, study: str, upload: int) -> FileResponse:
    return original_download(actions.find_upload(study_for(request.user, study, Role.OWNER), upload))
