from typing import Any

from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from standpoint.transfer.exporting import actions as exporting
from standpoint.transfer.forms import ExportForm, ImportForm, JobForm
from standpoint.transfer.importing import actions as importing
from studies.access import job_for, study_for
from studies.errors import Missing
from studies.models import Job, Role
from studies.web.audit import note
from studies.web.forms import NamedFile, valid_fields
from studies.web.pages import Page, action


class ExportPage(Page):
    template_name = "standpoint/transfer/export.html"
    read_role = Role.OWNER

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        job = exporting.exports_of(self.study).first()
        if job is None or job.state != Job.State.DONE or job.finished is None:
            return {"job": job}
        return {"job": job, "gone": exporting.why_gone(job), "until": job.finished + exporting.KEPT_FOR}

    @action("export", ExportForm, log="Export the whole study")
    def export(self, recruitment: bool) -> None:
        exporting.request_export(self.study, exporting.ExportOptions(recruitment=recruitment))
        note(self.request, recruitment=recruitment)


class ImportPage(Page):
    template_name = "standpoint/transfer/import.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        pending = importing.imports_of(self.user).filter(state__in=Job.PENDING).values_list("pk", flat=True)
        try:
            job = job_for(
                self.user, valid_fields(JobForm(self.request.GET)).get("job") or pending.first() or 0
            )
        except Missing:
            return {}
        return {"job": job} if job.task == importing.TASK else {}

    @action("import", ImportForm, log="Import a study")
    def import_study(self, file: NamedFile, slug: str) -> HttpResponse:
        job = importing.request_import(self.user, *file, slug)
        return redirect(f"{self.request.path}?job={job.pk}")


@require_safe
def file(request: HttpRequest, study: str, job: int) -> FileResponse:
    return exporting.download(study_for(request.user, study, Role.OWNER), job)
