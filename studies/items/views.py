"""Uploading items and browsing them."""

from datetime import timedelta
from typing import Any

from django.db.models import Count, Min
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from studies.images.queries import lacking_images
from studies.items.forms import SearchForm
from studies.items.queries import FILTERS, answers_about, filter_values, find_items, in_words, item_with_id
from studies.items.texts import without_text
from studies.uploads.actions import receive_upload
from studies.uploads.choices import Choices
from studies.uploads.forms import FilesForm
from studies.web.forms import NamedFile, valid_fields
from studies.web.pages import Page, action

ANSWERS_PER_PAGE = 200
UPLOADS_SHOWN = 50
NEWS = timedelta(hours=1)
"""How long the outcome of an import is shown."""


class ItemsPage(Page):
    template_name = "studies/items/items.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        search = valid_fields(SearchForm(self.request.GET))
        filters = {name: value for name, value in search.items() if name != "q"}
        job = self.study.jobs.filter(task__in=["import_items", "import_images", "undo_upload"]).first()
        if job and job.task == "undo_upload":
            job = None
        return {
            "page": self.paged(find_items(self.study, search.get("q", ""), **filters)),
            "filters": [(name, filter_values(self.study, name), search.get(name)) for name in FILTERS],
            "search": search,
            "without_text": without_text(self.study).filter(image="").count(),
            "lacking": lacking_images(self.study).aggregate(count=Count("pk"), example=Min("key")),
            "job": job if job and (not job.finished or timezone.now() - job.finished < NEWS) else None,
            "uploads": self.study.uploads.select_related("job")[:UPLOADS_SHOWN],
            "draft": self.study.rounds.filter(state="draft").first(),
        }

    @action("upload", FilesForm, log="Upload a file for its preview")
    def upload(self, file: NamedFile) -> HttpResponse:
        upload = receive_upload(self.study, {"file": file}, Choices(), or_images=True)
        if upload.job and upload.job.task == "import_images":
            return redirect("items", self.study.slug)
        return redirect("upload", self.study.slug, upload.pk)


class ItemPage(Page):
    template_name = "studies/items/item.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        # The id is in the query, since it may hold any character.
        item = item_with_id(self.study, self.request.GET.get("id", ""))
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
