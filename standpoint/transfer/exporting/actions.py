"""Exporting as a job, and the file while it waits on the server."""

from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from django.utils import timezone
from pydantic import Field

from standpoint.transfer.exporting.writing import erasures_of, require_built, write_study
from standpoint.transfer.staging import folder
from studies.db.cursor import write_cursor
from studies.documents.section import Section
from studies.errors import Conflict, Refusal, or_missing
from studies.items.importing import require_attempt
from studies.jobs import Progress, start_job
from studies.models import Job, Study
from studies.tables.limits import MAX_FILE_BYTES, MEGABYTE

TASK = "export_study"
KEPT_FOR = timedelta(days=1)


class ExportOptions(Section):
    recruitment: bool = Field(
        False, description="True adds the recruitment table, its payments, and imported annotators' names."
    )


class Gone(Refusal):
    status = 410
    code = "gone"


def exports_of(study: Study) -> QuerySet[Job]:
    return study.jobs.filter(task=TASK)


def request_export(study: Study, options: ExportOptions) -> Job:
    require_built(study)
    return start_job(TASK, study, recruitment=options.recruitment)


def export_study(job: Job, progress: Progress) -> dict[str, Any]:
    path, recruitment = _path(job), job.arguments["recruitment"]
    with NamedTemporaryFile(dir=path.parent, prefix=f"{path.name}.") as draft:
        written = write_study(job.study, draft, progress, recruitment=recruitment)
        with write_cursor():
            require_attempt(job)
            path.unlink(missing_ok=True)
            path.hardlink_to(draft.name)
        size = draft.tell()
    if size > MAX_FILE_BYTES:
        written.notes.append(
            f"The file has more than {MAX_FILE_BYTES // MEGABYTE} MB, so only `standpoint import-study` takes it."
        )
    return {"bytes": size, "recruitment": recruitment, "notes": written.notes, "erasures": written.erasures}


def why_gone(job: Job) -> str:
    """Why the file of this finished export is no longer to be had, or nothing if it is."""
    if job.state != Job.State.DONE or job.result is None or job.finished is None:
        return "This export failed."
    if job.result["erasures"] != erasures_of(job.study):
        return "The file was erased, because it held someone or something that has been erased since."
    if exports_of(job.study).filter(state=Job.State.DONE, pk__gt=job.pk).exists():
        return "A later export has replaced this one."
    if job.finished < timezone.now() - KEPT_FOR or not _path(job).exists():
        return "The file is no longer kept."
    return ""


def download(study: Study, number: int) -> FileResponse:
    job = or_missing(exports_of(study).filter(pk=number).first(), f"The study has no export {number}.")
    if job.pending:
        raise Conflict("The export is still under way.")
    with suppress(FileNotFoundError):
        if not why_gone(job):
            name = f"{study.slug}-study{'-with-recruitment' * job.arguments['recruitment']}.zip"
            return FileResponse(_path(job).open("rb"), as_attachment=True, filename=name)
    raise Gone(f"{why_gone(job)} Export the study again.")


def clear_exports(**signal: Any) -> None:
    """Delete the files that may no longer be downloaded, and the drafts of attempts that have ended."""
    for path in folder("exports").glob("[0-9]*-*"):
        job = Job.objects.filter(task=TASK, pk=path.name.partition("-")[0]).select_related("study").first()
        if job is None or job.study.state != Study.State.LIVE or not _needs(job, path):
            path.unlink(missing_ok=True)


def _needs(job: Job, path: Path) -> bool:
    if job.state == Job.State.RUNNING:
        return path.name.startswith(_path(job).name)
    return path == _path(job) and not why_gone(job)


def _path(job: Job) -> Path:
    """After a restore, a job's id alone could lead to another study's file."""
    return folder("exports") / f"{job.pk}-{job.attempts}-{job.created:%Y%m%d%H%M%S%f}.zip"
