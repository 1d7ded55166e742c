"""An upload's preview, where it is mapped, prepared and imported."""

from typing import Any

from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from studies.access import study_for
from studies.documents.reading import validated
from studies.documents.writing import write_yaml
from studies.errors import Conflict, Missing, Refusal
from studies.judgments.readers.long import SOLE_ANNOTATOR
from studies.models import Role, Upload
from studies.uploads import actions
from studies.uploads.choices import Choices
from studies.uploads.forms import ChoicesForm, ColumnForm, FilesForm
from studies.uploads.items.columns import may_be_a_text
from studies.uploads.judgments.fitting import coder_named_by
from studies.uploads.judgments.planning import importing_kinds
from studies.uploads.layout_form import COLUMNS_AT_ONCE, ROLE_NAMES, LayoutForm
from studies.web.forms import NamedFile, valid_fields
from studies.web.pages import Page, action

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


class UploadPage(Page):
    template_name = "studies/uploads/upload.html"
    read_role = Role.OWNER

    def upload(self) -> Upload:
        return actions.find_upload(self.study, self.kwargs["upload"])

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        upload = self.upload()
        preview = upload.preview or {}
        mapping, names = preview.get("mapping", {}), ROLE_NAMES.get(preview.get("content", ""), {})
        choices = Choices.model_validate(upload.choices)
        kind = importing_kinds().get(preview.get("kind") or "")
        steps = (upload.result or preview).get("steps", [])
        return {
            "upload": upload,
            "preview": preview,
            "prepared": bool(choices.prepare),
            "has_original": upload.file()[0].exists(),
            "plan": write_yaml(choices.prepare),
            "labels": preview.get("labels", {}).items(),
            "steps": [(STEP_NAMES[effect["step"]], effect) for effect in steps],
            "mapped": [(names.get(role, role), chosen) for role, chosen in mapping.items() if chosen],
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
        refused = self.refused_form
        unranked = layout.get("level") == "nominal" and not (choices.layout.level or choices.add_to)
        headed = form.content == "items" and choices.layout.header is None
        return {
            "form": form,
            "choices": refused if isinstance(refused, ChoicesForm) else ChoicesForm(upload, form.first),
            "earlier": form.first and max(form.first - COLUMNS_AT_ONCE, 0) + 1,
            "later": form.shown.stop + 1 if form.shown.stop < len(form.columns) else 0,
            "last": (len(form.columns) - 1) // COLUMNS_AT_ONCE * COLUMNS_AT_ONCE + 1,
            "order": layout.get("labels") if unranked else None,
            "coder": coder_named_by(upload.name) if preview.get("annotator") == SOLE_ANNOTATOR else "",
            "doubts_header": headed and text and may_be_a_text(text[0], layout.get("header")),
            "chosen": bool(choices.layout.decided() or choices.columns or choices.empty_texts),
        }

    def get_form_kwargs(self, name: str) -> dict[str, Any]:
        return {} if name == "add" else {"upload": self.upload(), "first_column": self._first_column()}

    def action_refused(self, refusal: Refusal) -> HttpResponse:
        if self.posted != "change" or isinstance(refusal, Conflict | Missing):
            return super().action_refused(refusal)
        # htmx shows only replies that succeed.
        return self.show(refusal=refusal)

    @action("change", ChoicesForm, log="Change how an upload is read")
    def change(self, choices: Choices, files: actions.Files) -> None:
        upload = self.upload()
        if files or choices != Choices.model_validate(upload.choices):
            actions.revise_upload(upload, choices, files)

    @action("import", ChoicesForm, log="Import an upload")
    def import_upload(self, choices: Choices, files: actions.Files) -> None:
        if self.upload().state in (Upload.State.READY, Upload.State.REFUSED):
            self.change(choices, files)
        upload = self.upload()
        if upload.state != Upload.State.READING and not (upload.preview or {}).get("problem"):
            actions.import_upload(upload)

    @action("add", FilesForm, log="Upload a further file for an imported round")
    def add(self, file: NamedFile) -> HttpResponse:
        choices = validated(
            Choices, {"content": "judgments", "add_to": (self.upload().result or {}).get("round")}
        )
        upload = actions.receive_upload(self.study, {"file": file}, choices)
        return redirect("upload", self.study.slug, upload.pk)

    @action("drop_items", log="Remove an upload's file of items")
    def drop_items(self) -> None:
        actions.remove_companion(self.upload(), "items")

    @action("drop_participants", log="Remove an upload's file of participants")
    def drop_participants(self) -> None:
        actions.remove_companion(self.upload(), "participants")

    @action("discard", log="Discard an upload")
    def discard(self) -> HttpResponse:
        actions.discard_upload(self.upload())
        return redirect("items", self.study.slug)

    def _first_column(self) -> int:
        return int(valid_fields(ColumnForm(self.request.GET)).get("column", 1)) - 1


@require_safe
def layout(request: HttpRequest, study: str, upload: int) -> FileResponse:
    return actions.layout_download(actions.find_upload(study_for(request.user, study, Role.OWNER), upload))


@require_safe
def original(request: HttpRequest, study: str, upload: int) -> FileResponse:
    return actions.original_download(actions.find_upload(study_for(request.user, study, Role.OWNER), upload))
