"""An upload's preview, where it is mapped, prepared and imported."""

from typing import Any

from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from studies.access import study_for
from studies.api.uploads import companion_files, original_download
from studies.documents.reading import validated
from studies.documents.writing import write_yaml
from studies.errors import Conflict, Missing, Refusal
from studies.judgments.columns import SEVERAL
from studies.models import Role, Upload
from studies.pages.page import Page
from studies.pages.upload_form import typed_choices
from studies.uploads import actions
from studies.uploads.choices import Choices
from studies.uploads.rounds import importing_kinds

ROLE_NAMES = {
    "text2": "Second text",
    "parent": "Replies to",
    "item": "Item id",
    "annotators": "A column per annotator",
    "items": "A tuple’s items, or a column per item",
    "questions": "Further questions",
}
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
MOST_COLUMNS = 200
"""A wider table is mapped through the API."""


class OneUpload(Page):
    template_name = "researcher/upload.html"
    read_role = Role.OWNER

    def upload(self) -> Upload:
        return actions.find_upload(self.study, self.kwargs["upload"])

    def context(self) -> dict[str, Any]:
        upload = self.upload()
        preview = upload.preview or {}
        mapping, columns = preview.get("mapping", {}), preview.get("columns", [])
        roles = [
            {"key": role, "name": ROLE_NAMES.get(role, role.capitalize()), "chosen": mapping.get(role, [])}
            for role in preview.get("roles", [])
        ]
        kind = importing_kinds().get(preview.get("kind") or "")
        plan = Choices.model_validate(upload.choices).prepare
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
            "mapped": [role for role in roles if role["chosen"]],
            "roles": roles if len(columns) <= MOST_COLUMNS and columns else [],
            "several": SEVERAL,
            "strata": [
                name for name in columns[:50] if [name] not in (mapping.get("text"), mapping.get("id"))
            ],
            "kinds": importing_kinds().values(),
            "kind": kind,
            "takes_target": kind and "target" in kind.Settings.model_fields,
            "companions": [(part, upload.files.get(part)) for part in actions.COMPANIONS],
            "rows": [list(zip(preview["header"], row, strict=True)) for row in preview.get("rows", [])],
            "draft": self.study.rounds.filter(state="draft").first(),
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
        choices = validated(Choices, typed_choices(upload, self.request.POST))
        if files or choices != Choices.model_validate(upload.choices):
            actions.revise_upload(upload, choices, files)
        return upload


@require_safe
def original(request: HttpRequest, study: str, upload: int) -> FileResponse:
    return original_download(actions.find_upload(study_for(request.user, study, Role.OWNER), upload))
