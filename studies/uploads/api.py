"""Uploads with a preview."""

from collections.abc import Mapping
from typing import IO, Any, cast

from django.http import FileResponse
from django.urls import reverse
from django.utils.datastructures import MultiValueDict
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field
from pydantic import BaseModel, Field
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from studies.documents.reading import read_json, validated
from studies.documents.section import Key, Section
from studies.jobs.api import JobSerializer, accepted
from studies.judgments import Layout
from studies.models import Role, Upload
from studies.uploads import actions
from studies.uploads.choices import Choices
from studies.uploads.judgments.annotators import imported_participant
from studies.uploads.previews import Preview
from studies.uploads.storage import as_one_file
from studies.web.api.base import ResearcherView, UploadSerializer, body, uploaded_file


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


@extend_schema(tags=["uploads"])
class UploadRoute(ResearcherView):
    """A file that is not imported yet may name people, so only owners see uploads."""

    serializer_class = StagedUploadSerializer
    read_role = Role.OWNER

    def upload(self) -> Upload:
        return actions.find_upload(self.study(), self.kwargs["upload"])


def main_file(files: MultiValueDict[str, Any]) -> tuple[str, IO[bytes]] | None:
    """A form's `file`, which may be given several times."""
    given = [(file.name or "upload", file) for file in files.getlist("file")]
    return as_one_file(given) if given else None


def companion_files(files: Mapping[str, Any]) -> dict[str, tuple[str, IO[bytes]]]:
    """Of a form's files, the `items` and `participants` that go with a file of judgments."""
    return {part: (file.name or part, file) for part in actions.COMPANIONS if (file := files.get(part))}


class UploadsView(UploadRoute):
    parser_classes: Any = [MultiPartParser]

    @extend_schema(responses=StagedUploadSerializer(many=True))
    def get(self, request: Request, study: str) -> Response:
        """The study's uploads, newest first, each with how it was read and prepared."""
        return self.page(self.study().uploads.select_related("job"))

    @extend_schema(request=NewUploadSerializer, responses={201: StagedUploadSerializer})
    def post(self, request: Request, study: str) -> Response:
        """Preview a file of items or of judgments. Nothing enters the study. A large file is `reading` at first.

        Several files under the name `file` are read together, as one for each coder.
        """
        found = self.study()
        files: actions.Files = {
            "file": main_file(request.FILES) or uploaded_file(request),
            **companion_files(request.FILES),
        }
        choices = validated(Choices, read_json(request.POST.get("choices") or "{}"))
        upload = actions.receive_upload(found, files, choices)
        location = reverse("api:upload", args=[study, upload.pk])
        return Response(StagedUploadSerializer(upload).data, 201, headers={"Location": location})


class UploadView(UploadRoute):
    def get(self, request: Request, **path: Any) -> Response:
        """An upload with its preview."""
        return Response(StagedUploadSerializer(self.upload()).data)

    @extend_schema(request=Choices)
    def put(self, request: Request, **path: Any) -> Response:
        """Replace the choices (layout, preparation, the round's kind and name), and preview again."""
        actions.revise_upload(self.upload(), body(request, Choices))
        return self.get(request)

    def delete(self, request: Request, **path: Any) -> Response:
        """Discard an upload that has not been imported."""
        actions.discard_upload(self.upload())
        return Response(status=204)


class ImportView(UploadRoute):
    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, **path: Any) -> Response:
        """Import what the preview shows, all or nothing. Asking again gives the same job."""
        return accepted(actions.import_upload(self.upload()))


class OriginalView(UploadRoute):
    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def get(self, request: Request, **path: Any) -> FileResponse:
        """The file as it was uploaded. After the import it is kept only if its items were prepared."""
        return actions.original_download(self.upload())


class LayoutView(UploadRoute):
    @extend_schema(responses=Layout)
    def get(self, request: Request, **path: Any) -> FileResponse:
        """How the file was read, for `standpoint analyze --layout` and as the `layout` of further uploads."""
        return actions.layout_download(self.upload())


class PseudonymView(UploadRoute):
    @extend_schema(request=Annotator, responses=Pseudonym)
    def post(self, request: Request, study: str) -> Response:
        """The participant behind an id that an import replaced, for instance when that person wants to withdraw."""
        person = imported_participant(self.study(), body(request, Annotator).annotator)
        return Response({"participant": person.pseudonym})
