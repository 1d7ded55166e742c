"""Uploads with a preview."""

from typing import Any, cast

from django.http import FileResponse
from django.urls import reverse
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
from studies.web.api.base import ResearcherApi, UploadSerializer, action, download, reads, uploaded_file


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
    result = serializers.DictField(allow_null=True)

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


class UploadsApi(ResearcherApi):
    """A file that is not imported yet may name people, so only owners see uploads."""

    tag = "uploads"
    read_role = Role.OWNER
    lookups = {"upload": actions.find_upload}

    @reads(StagedUploadSerializer)
    def index(self, study: Study) -> list[Upload]:
        """The study's uploads, newest first, each with how it was read and prepared."""
        return self.page(study.uploads.select_related("job"))

    @action(
        StagedUploadSerializer,
        log="Preview a file of items or of judgments",
        form=NewUploadSerializer,
        status=201,
        location=lambda upload: reverse("api:upload", args=[upload.study.slug, upload.pk]),
    )
    def receive(self, study: Study) -> Upload:
        """Nothing enters the study. A large file is `reading` at first.

        Several files under the name `file` are read together, as one for each coder.
        """
        sent = self.request.FILES
        given = [(file.name or "upload", file) for file in sent.getlist("file")]
        files: actions.Files = {
            "file": as_one_file(given) if given else uploaded_file(self.request),
            **{part: (file.name or part, file) for part in actions.COMPANIONS if (file := sent.get(part))},
        }
        choices = validated(Choices, read_json(self.request.POST.get("choices") or "{}"))
        return actions.receive_upload(study, files, choices)

    @reads(StagedUploadSerializer)
    def read(self, upload: Upload) -> Upload:
        """An upload with its preview."""
        return upload

    @action(
        StagedUploadSerializer,
        log="Replace the choices (layout, preparation, the round's kind and name), and preview again",
    )
    def revise(self, upload: Upload, choices: Choices) -> Upload:
        actions.revise_upload(upload, choices)
        return self.get_object()

    @action(log="Discard an upload that has not been imported")
    def discard(self, upload: Upload) -> None:
        actions.discard_upload(upload)

    @starts_job(log="Import what the preview shows, all or nothing")
    def take_in(self, upload: Upload) -> Job:
        """Asking again gives the same job."""
        return actions.import_upload(upload)

    @download("application/octet-stream")
    def original(self, upload: Upload) -> FileResponse:
        """The file as it was uploaded. After the import it is kept only if its items were prepared."""
        return actions.original_download(upload)

    @reads(responses=Layout)
    def layout(self, upload: Upload) -> FileResponse:
        """How the file was read, for `standpoint analyze --layout` and as the `layout` of further uploads."""
        return actions.layout_download(upload)

    @action(
        log="The participant behind an id that an import replaced, for instance when that person wants to withdraw"
    )
    def pseudonym(self, study: Study, asked: Annotator) -> Pseudonym:
        return Pseudonym(participant=imported_participant(study, asked.annotator).pseudonym)
