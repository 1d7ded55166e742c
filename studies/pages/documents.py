"""Creating a study from a document, editing it, and the images that its instructions show."""

from typing import Any
from urllib.parse import quote

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from studies.access import study_for
from studies.api.base import stream_download
from studies.audit import note
from studies.documents.reading import MAX_BYTES, read_document
from studies.editing import create_study, starter_yaml, study_yaml, update_study
from studies.instructions import add_image
from studies.kinds import kinds
from studies.pages.page import Page


class DocumentForms(Page):
    """A page on which a document is typed or uploaded."""

    def apply(self, data: Any) -> HttpResponse | None:
        raise NotImplementedError

    def do_save(self) -> HttpResponse | None:
        """Save the document."""
        return self.apply(read_document(self.typed("document")))

    def do_load(self) -> HttpResponse | None:
        """Upload the document."""
        _, file = self.uploaded()
        return self.apply(read_document(file.read(MAX_BYTES + 1)))


class NewStudy(DocumentForms):
    template_name = "researcher/new_study.html"

    def context(self) -> dict[str, Any]:
        return {"document": starter_yaml(), "kinds": kinds().values()}

    def apply(self, data: Any) -> HttpResponse:
        study = create_study(self.user, data)
        note(self.request, study=study)
        self.say("The study is created. Now give it some items.")
        return redirect("items", study.slug)


class Document(DocumentForms):
    template_name = "researcher/document.html"

    def context(self) -> dict[str, Any]:
        images = self.study.images.defer("content").order_by("name")
        return {
            "document": study_yaml(self.study),
            "images": [(image, f"![Description]({quote(image.name)})") for image in images],
        }

    def apply(self, data: Any) -> None:
        update_study(self.study, data)
        self.say("The document is saved.")

    def do_image(self) -> None:
        """Upload an image."""
        add_image(self.study, *self.uploaded())


@require_safe
def download(request: HttpRequest, study: str) -> StreamingHttpResponse:
    text = study_yaml(study_for(request.user, study))
    return stream_download([text], f"{study}.yaml", "application/yaml")
