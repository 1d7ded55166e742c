"""Exporting and importing a whole study through the API."""

from django.contrib.auth.models import User
from django.http import FileResponse
from rest_framework import serializers

from standpoint.transfer.exporting import actions as exporting
from standpoint.transfer.exporting.actions import ExportOptions
from standpoint.transfer.importing.actions import request_import
from studies.jobs.api import starts_job
from studies.models import Job, Role, Study
from studies.web.api.base import ResearcherApi, UploadSerializer, download, uploaded_file
from studies.web.audit import note


class StudyFileSerializer(UploadSerializer):
    slug = serializers.CharField(
        required=False,
        allow_blank=True,
        help_text="By default the study's own, or a free one if that is taken.",
    )


class TransferApi(ResearcherApi):
    @starts_job(log="Export the whole study")
    def export(self, study: Study, options: ExportOptions) -> Job:
        """When the job is done, `exports/{job}/study.zip` is the file."""
        note(self.request, recruitment=options.recruitment)
        return exporting.request_export(study, options)

    @download("application/zip", role=Role.OWNER, operation_id="studies_exports_file")
    def file(self, study: Study) -> FileResponse:
        """The exported study. After a day, a later export or any erasure in the study, the reply is 410."""
        return exporting.download(study, self.kwargs["job"])

    @starts_job(log="Import an exported study", form=StudyFileSerializer)
    def take_in(self, user: User) -> Job:
        """You become its owner, and the job's result has its slug as `study`."""
        return request_import(user, *uploaded_file(self.request), self.request.POST.get("slug", "").strip())
