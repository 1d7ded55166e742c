from typing import Any

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from standpoint.transfer.exporting.actions import ExportOptions, download, request_export
from standpoint.transfer.importing.actions import request_import
from studies.jobs.api import JobSerializer, accepted
from studies.models import Role
from studies.web.api.base import ResearcherView, UploadSerializer, body, uploaded_file
from studies.web.audit import note


class StudyFileSerializer(UploadSerializer):
    slug = serializers.CharField(
        required=False,
        allow_blank=True,
        help_text="By default the study's own, or a free one if that is taken.",
    )


@extend_schema(tags=["studies"])
class ExportsView(ResearcherView):
    @extend_schema(request=ExportOptions, responses={202: JobSerializer})
    def post(self, request: Request, study: str) -> Response:
        """Export the whole study. When the job is done, `exports/{job}/study.zip` is the file."""
        found, options = self.study(), body(request, ExportOptions)
        note(request, recruitment=options.recruitment)
        return accepted(request_export(found, options))


@extend_schema(tags=["studies"])
class ExportFileView(ResearcherView):
    read_role = Role.OWNER

    @extend_schema(
        operation_id="studies_exports_file", responses={(200, "application/zip"): OpenApiTypes.BINARY}
    )
    def get(self, request: Request, study: str, job: int) -> FileResponse:
        """The exported study. After a day, a later export or any erasure in the study, the reply is 410."""
        return download(self.study(), job)


@extend_schema(tags=["studies"])
class ImportsView(ResearcherView):
    parser_classes: Any = [MultiPartParser]

    @extend_schema(request=StudyFileSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Import an exported study. You become its owner, and the job's result has its slug as `study`."""
        name, file = uploaded_file(request)
        return accepted(request_import(self.user, name, file, request.POST.get("slug", "").strip()))
