"""An upload's preview, where it is mapped, prepared and imported; and the targets that the items suggest."""

import re
from typing import Any

from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from studies.access import study_for
from studies.browsing import filter_values
from studies.documents.reading import validated
from studies.documents.writing import write_yaml
from studies.errors import Conflict, Missing, Refusal
from studies.judgments.columns import SEVERAL
from studies.models import Role, Upload
from studies.pages.page import Page
from studies.preparation.targets import labelled_rounds, suggest_targets
from studies.uploads import actions
from studies.uploads.choices import Choices
from studies.uploads.judgments import importing_kinds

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
        files = {
            part: (file.name or part, file)
            for part in actions.COMPANIONS
            if (file := self.request.FILES.get(part))
        }
        choices = validated(Choices, self._choices(upload))
        if files or choices != Choices.model_validate(upload.choices):
            actions.revise_upload(upload, choices, files)
        return upload

    def _choices(self, upload: Upload) -> dict[str, Any]:
        """The form shows what was recognised. Only what differs from that is a choice."""
        preview, kept, content = upload.preview or {}, upload.choices, self.typed("content")
        if not content:
            return kept
        if content != preview.get("content"):
            return {"content": content}
        typed = {
            role: list(filter(None, self.request.POST.getlist(f"column-{role}")))
            for role in self.request.POST.getlist("role")
        }
        changed = {role: names for role, names in typed.items() if names != preview["mapping"].get(role, [])}
        taken = {name for names in changed.values() for name in names}
        columns = {
            role: names for role, names in kept["columns"].items() if taken.isdisjoint(names)
        } | changed
        if content == "items":
            choices = kept | {"columns": columns, "prepare": self._preparation()}
        else:
            # A target that was typed for another kind is dropped with its field.
            same_kind = self.typed("kind") == preview["kind"]
            target = self.typed("target").strip() if same_kind else ""
            choices = kept | {"columns": columns, "id_prefix": self.typed("id_prefix")}
            choices["settings"] = {"target": target} if target else {}
            shown = {"kind": self.typed("kind") or None, "round": self.typed("round").strip() or None}
            choices["pseudonyms"] = self.typed("pseudonyms") or None
            choices |= {name: value for name, value in shown.items() if value != preview[name]}
        return (
            choices
            if validated(Choices, choices) == Choices.model_validate(kept)
            else choices | {"content": content}
        )

    def _preparation(self) -> dict[str, Any]:
        def listed(name: str) -> list[str]:
            return [word.strip() for word in re.split(r"[,\n]|\s(?=#)", self.typed(name)) if word.strip()]

        def typed(name: str) -> str | None:
            return self.typed(name).strip() or None

        keywords = {"keep": listed("keep"), "drop": listed("drop")}
        length = {"min": typed("min"), "max": typed("max"), "outliers": typed("outliers")}
        strata = list(filter(None, self.request.POST.getlist("by")))
        sample = {
            "size": typed("size"),
            "by": strata,
            "allocation": typed("allocation"),
            "seed": typed("seed"),
        }
        return {
            "keywords": keywords if any(keywords.values()) else None,
            "strip_hashtags": listed("strip_hashtags"),
            **{name: typed(name) for name in ("replace_links", "replace_users", "spell_emoji")},
            "length": length if any(length.values()) else None,
            "near_duplicates": typed("near") and {"keep": typed("near"), "similarity": typed("similarity")},
            "sample": sample if sample["size"] else None,
        }


@require_safe
def original(request: HttpRequest, study: str, upload: int) -> FileResponse:
    path, name = actions.original_file(
        actions.find_upload(study_for(request.user, study, Role.OWNER), upload)
    )
    return FileResponse(
        path.open("rb"), as_attachment=True, filename=name, content_type="application/octet-stream"
    )


class Targets(Page):
    template_name = "researcher/targets.html"

    def context(self) -> dict[str, Any]:
        rounds = labelled_rounds(self.study)
        columns = [name for name in self.study.item_columns if name.casefold() in ("stance", "label")]
        likely = [*(f"round:{round.slug}" for round in rounds), *(f"column:{name}" for name in columns), ""][
            0
        ]
        source = self.typed("stance") if "stance" in self.request.GET else likely
        place, _, name = source.partition(":")
        context = {"rounds": rounds, "source": source, "targets": filter_values(self.study, "target")}
        try:
            round, column = (name if place == wanted else "" for wanted in ("round", "column"))
            found = suggest_targets(self.study, round, column, self.typed("target"), 15)
        except Refusal as refusal:
            return context | {"refusal": refusal}
        return context | {"found": found, "by_stance": found.by_stance.items()}
