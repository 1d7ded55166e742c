"""Uploading items and browsing them."""

from datetime import timedelta
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from studies.items.queries import FILTERS, answers_about, filter_values, find_items, in_words, item_with_id
from studies.items.texts import without_text
from studies.uploads.actions import receive_upload
from studies.uploads.api import main_file
from studies.uploads.choices import Choices
from studies.web.pages import Page

ANSWERS_PER_PAGE = 200
UPLOADS_SHOWN = 50
NEWS = timedelta(hours=1)
"""How long the outcome of an import is shown."""


class Items(Page):
    template_name = "studies/items/items.html"

    def context(self) -> dict[str, Any]:
        chosen = {name: self.typed(name) for name in FILTERS}
        bare = bool(self.typed("without_text"))
        items = find_items(self.study, self.typed("q"), without_text=bare, **chosen)
        job = self.study.jobs.filter(task__in=["import_items", "undo_upload"]).first()
        if job and job.task == "undo_upload":
            job = None
        return {
            "page": self.paged(items),
            "filters": [(name, filter_values(self.study, name), chosen[name]) for name in FILTERS],
            "narrowed": bare or bool(self.typed("q")) or any(chosen.values()),
            "without_text": without_text(self.study).count(),
            "job": job if job and (not job.finished or timezone.now() - job.finished < NEWS) else None,
            "uploads": self.study.uploads.select_related("job")[:UPLOADS_SHOWN],
            "draft": self.study.rounds.filter(state="draft").first(),
        }

    def do_upload(self) -> HttpResponse:
        """Upload a file for its preview."""
        upload = receive_upload(
            self.study, {"file": main_file(self.request.FILES) or self.uploaded()}, Choices()
        )
        return redirect("upload", self.study.slug, upload.pk)


class OneItem(Page):
    template_name = "studies/items/item.html"

    def context(self) -> dict[str, Any]:
        # The id is in the query, since it may hold any character.
        item = item_with_id(self.study, self.typed("id"))
        page = self.paged(answers_about(item), ANSWERS_PER_PAGE)
        return {
            "item": item,
            "columns": [
                (name, item.columns[name]) for name in self.study.item_columns if item.columns.get(name)
            ],
            "parent": self.study.items.filter(key=item.parent).first(),
            "page": page,
            "answers": list(in_words(item, page)),
        }
