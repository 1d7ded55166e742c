"""The pages that ask before items are removed, or an upload is undone."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize

from studies.items.removed import answers_lost, has_tuples, rounds_with_examples
from studies.models import Item, Role
from studies.removal.actions import take_back_items
from studies.removal.forms import ChosenItemsForm
from studies.removal.tasks import find_undo_effects
from studies.removal.undoing import request_undo
from studies.uploads.actions import find_upload
from studies.web.audit import note
from studies.web.pages import Page, action


class RemoveItemsPage(Page):
    template_name = "studies/removal/remove.html"
    read_role = Role.OWNER

    def chosen(self) -> list[Item]:
        return ChosenItemsForm(self.study, self.request.GET).items()

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        items = self.chosen()
        keys = [item.key for item in items]
        return {
            "items": items,
            "answers": answers_lost(self.study, keys),
            "teaching": rounds_with_examples(self.study, keys),
            "tuples": has_tuples(self.study),
        }

    @action("remove", log="Remove items")
    def remove(self) -> HttpResponse:
        # After a double click there are none left.
        if keys := [item.key for item in self.chosen()]:
            removed = take_back_items(self.study, keys)
            note(self.request, items=removed)
            self.say(f"{removed:,} item{pluralize(removed)} removed.")
        return redirect("items", self.study.slug)


class UndoUploadPage(Page):
    template_name = "studies/removal/undo.html"
    read_role = Role.OWNER

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        upload = find_upload(self.study, self.kwargs["upload"])
        findings = find_undo_effects.for_page(self.study, self.study.item_total, upload=upload.pk)
        return {
            "upload": upload,
            "findings": findings,
            "undoing": findings.result,
            "tuples": has_tuples(self.study),
        }

    @action("undo", log="Undo an upload")
    def undo(self) -> HttpResponse:
        request_undo(upload := find_upload(self.study, self.kwargs["upload"]))
        return redirect("upload", self.study.slug, upload.pk)
