from typing import Any

from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from standpoint.transfer.exporting import actions as exporting
from standpoint.transfer.importing import actions as importing
from studies.access import job_for, study_for
from studies.errors import Missing
from studies.models import Job, Role
from studies.web.audit import note
from studies.web.pages import Page


class Export(Page):
    template_name = "standpoint/transfer/export.html"
    read_role = Role.OWNER

    def context(self) -> dict[str, Any]:
        job = exporting.exports_of(self.study).first()
        if job is None or job.state != Job.State.DONE or job.finished is None:
            return {"job": job}
        return {"job": job, "gone": exporting.why_gone(job), "until": job.finished + exporting.KEPT_FOR}

    def do_export(self) -> None:
        """Export the whole study."""
        options = exporting.ExportOptions(recruitment=bool(self.typed("recruitment")))
        exporting.request_export(self.study, options)
        note(self.request, recruitment=options.recruitment)


class Import(Page):
    template_name = "standpoint/transfer/import.html"

    def context(self) -> dict[str, Any]:
        pending = importing.imports_of(self.user).filter(state__in=Job.PENDING).values_list("pk", flat=True)
        try:
            job = job_for(self.user, self.typed_id("job") or pending.first() or 0)
        except Missing:
            return {}
        return {"job": job} if job.task == importing.TASK else {}

    def do_import(self) -> HttpResponse:
        """Import a study."""
        name, file = self.uploaded()
        job = importing.request_import(self.user, name, file, self.typed("slug").strip())
        return redirect(f"{self.request.path}?job={job.pk}")


@require_safe
def file(request: HttpRequest, study: str, job: int) -> FileResponse:
    return exporting.download(study_for(request.user, study, Role.OWNER), job)
