from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from studies.builder.actions import create_study
from studies.builder.forms import DocumentForm
from studies.builder.preview import rehearse, unsaved_round
from studies.builder.templates import TEMPLATES, document_for_judgments, import_samples, template_named
from studies.builder.views import preview_html
from studies.creation.forms import TitleAndFileForm, TitleForm
from studies.documents.reading import MAX_BYTES, read_document
from studies.errors import Refusal
from studies.models import Study
from studies.uploads.actions import receive_upload
from studies.uploads.choices import Choices, Content
from studies.uploads.forms import FilesForm
from studies.web.audit import note
from studies.web.forms import FileForm, NamedFile
from studies.web.pages import Page, action


class CreationPage(Page):
    def create(self, document: Any) -> Study:
        study = create_study(self.user, document)
        note(self.request, study=study)
        return study

    def to_preview(self, study: Study, file: NamedFile, content: Content) -> HttpResponse:
        try:
            upload = receive_upload(study, {"file": file}, Choices(content=content))
        except Refusal as refusal:
            messages.error(self.request, f"The study is created, but its file was refused. {refusal}")
            return redirect("items", study.slug)
        return redirect("upload", study.slug, upload.pk)


class NewStudyPage(CreationPage):
    template_name = "studies/creation/new_study.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return {"templates": TEMPLATES}

    @action("save", DocumentForm, log="Create a study from a typed document")
    def save(self, document: str | bytes) -> HttpResponse:
        study = self.create(read_document(document))
        self.say("The study is created. Now give it some items.")
        return redirect("items", study.slug)

    @action("load", FileForm, log="Create a study from an uploaded document")
    def load(self, file: NamedFile) -> HttpResponse:
        return self.save(file[1].read(MAX_BYTES + 1))

    @action("judgments", FilesForm, log="Create a study, and upload a file of judgments for its preview")
    def judgments(self, file: NamedFile) -> HttpResponse:
        return self.to_preview(self.create(document_for_judgments()), file, "judgments")


class TemplatePage(CreationPage):
    template_name = "studies/creation/new_study_template.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        template = template_named(self.kwargs["template"])
        rehearsal = rehearse(unsaved_round(None, template.document, 0), samples=template.samples)
        return {"template": template, "preview": preview_html(self.request, rehearsal)}

    @action(
        "upload", TitleAndFileForm, log="Create a study from a template, and upload a file for its preview"
    )
    def upload(self, title: str, file: NamedFile) -> HttpResponse:
        return self.to_preview(self._adapted(title), file, "items")

    @action("samples", TitleForm, log="Create a study from a template, with its sample items")
    def samples(self, title: str) -> HttpResponse:
        study = self._adapted(title)
        import_samples(study, template_named(self.kwargs["template"]))
        return redirect("document", study.slug)

    @action("later", TitleForm, log="Create a study from a template")
    def later(self, title: str) -> HttpResponse:
        return redirect("document", self._adapted(title).slug)

    def _adapted(self, title: str) -> Study:
        return self.create(template_named(self.kwargs["template"]).adapted(title))
