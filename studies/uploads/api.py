"""Uploads with a preview."""

from collections.abc import Mapping
from typing import IO, Any, cast

from django.db.models import QuerySet
from django.http import FileResponse
from django.urls import reverse
from django.utils.datastructures import MultiValueDict
from drf_spectacular.utils import extend_schema_field
from pydantic import BaseModel, Field
from rest_framework import serializers

from studies.documents.reading import read_json, validated
from studies.documents.section import Key, Section
from studies.jobs.api import JobSerializer, starts_job
from studies.judgments import Layout
from studies.models import Job, Role, Study, Upload
from studies.uploads import actions
from studies.uploads.choices import Choices
from studies.uploads.judgments.annotators import imported_participant
from studies.uploads.previews import Preview
from studies.uploads.storage import as_one_file
from studies.web.api.base import (
    DetailView,
    ListView,
    MultipartView,
    ResearcherView,
    UploadSerializer,
    action,
    download,
    uploaded_file,
)
from studies.web.api.typed import typed


@extend_schema_field(cast(Any, Choices))
class ChoicesField(serializers.JSONField):
    pass


@extend_schema_field(cast(Any, Preview))
class PreviewField(serializers.JSONField):
    pass


class StagedUploadSerializer(serializers.ModelSerializer[Upload]):
    name = serializers.CharField()
    state = serializers.ChoiceField(Upload.State.choices)
    problem = serializers.CharField(allow_blank=True)
    choices = ChoicesField()
    preview = PreviewField(allow_null=True)
    job = JobSerializer(allow_null=True)

    class Meta:
        model = Upload
        fields = ["id", "name", "state", "problem", "files", "choices", "preview", "job", "result", "changed"]


class NewUploadSerializer(UploadSerializer):
    items = serializers.FileField(required=False, help_text="For judgments: the texts of their items.")
    participants = serializers.FileField(
        required=False, help_text="For judgments: the annotators' attributes."
    )
    choices = serializers.CharField(required=False, help_text="The choices, as JSON.")


class Annotator(Section):
    annotator: Key = Field(description="The id in the imported file.")


class Pseudonym(BaseModel):
    participant: str


def main_file(files: MultiValueDict[str, Any]) -> tuple[str, IO[bytes]] | None:
    """A form's `file`, which may be given several times."""
    given = [(file.name or "upload", file) for file in files.getlist("file")]
    return as_one_file(given) if given else None


def companion_files(files: Mapping[str, Any]) -> dict[str, tuple[str, IO[bytes]]]:
    """Of a form's files, the `items` and `participants` that go with a file of judgments."""
    return {part: (file.name or part, file) for part in actions.COMPANIONS if (file := files.get(part))}


class UploadRoute(ResearcherView):
    """A file that is not imported yet may name people, so only owners see uploads."""

    read_role = Role.OWNER

    def find(self) -> Upload:
        return actions.find_upload(self.study(), self.kwargs["upload"])


class UploadsView(MultipartView, ListView):
    """The study's uploads, newest first, each with how it was read and prepared."""

    serializer_class = StagedUploadSerializer
    read_role = UploadRoute.read_role

    def get_queryset(self) -> QuerySet[Upload]:
        return self.study().uploads.select_related("job")

    @action(
        log="Preview a file of items or of judgments",
        request=NewUploadSerializer,
        status=201,
        reply=StagedUploadSerializer,
        location=lambda upload: reverse("api:upload", args=[upload.study.slug, upload.pk]),
    )
    def post(self, study: Study) -> Upload:
        """Nothing enters the study. A large file is `reading` at first.

        Several files under the name `file` are read together, as one for each coder.
        """
        sent = self.request.FILES
        files: actions.Files = {
            "file": main_file(sent) or uploaded_file(self.request),
            **companion_files(sent),
        }
        choices = validated(Choices, read_json(self.request.POST.get("choices") or "{}"))
        return actions.receive_upload(study, files, choices)


class UploadView(UploadRoute, DetailView):
    """An upload with its preview."""

    serializer_class = StagedUploadSerializer

    @action(
        Choices, log="Replace the choices (layout, preparation, the round's kind and name), and preview again"
    )
    def put(self, upload: Upload, choices: Choices) -> None:
        actions.revise_upload(upload, choices)

    @action(log="Discard an upload that has not been imported", status=204)
    def delete(self, upload: Upload) -> None:
        actions.discard_upload(upload)


class ImportView(UploadRoute):
    @starts_job(log="Import what the preview shows, all or nothing")
    def post(self, upload: Upload) -> Job:
        """Asking again gives the same job."""
        return actions.import_upload(upload)


class OriginalView(UploadRoute):
    @download("application/octet-stream")
    def get(self, upload: Upload) -> FileResponse:
        """The file as it was uploaded. After the import it is kept only if its items were prepared."""
        return actions.original_download(upload)


class LayoutView(UploadRoute):
    @download("application/json", responses=Layout)
    def get(self, upload: Upload) -> FileResponse:
        """How the file was read, for `standpoint analyze --layout` and as the `layout` of further uploads."""
        return actions.layout_download(upload)


class PseudonymView(ResearcherView):
    @action(
        Annotator,
        log="The participant behind an id that an import replaced, for instance when that person wants to withdraw",
        reply=typed(Pseudonym),
    )
    def post(self, study: Study, asked: Annotator) -> Pseudonym:
        return Pseudonym(participant=imported_participant(study, asked.annotator).pseudonym)
