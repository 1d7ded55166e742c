"""Importing as a job. Until there is a study, the job belongs to its researcher's hidden inbox."""

import shutil
import time
from contextlib import suppress
from datetime import timedelta
from typing import IO, Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from standpoint.transfer.format.archive import reading
from standpoint.transfer.importing.study import Imported, import_file, require_free
from standpoint.transfer.staging import folder
from studies.codes import new_code
from studies.items.importing import require_attempt
from studies.jobs import Progress, start_job
from studies.models import Job, Study

TASK = "import_study"
FAILURES_KEPT_FOR = timedelta(days=1)
UNCLAIMED_SECONDS = 600
"""A file is written before its job."""


def imports_of(user: User) -> QuerySet[Job]:
    """Those that have not become a study, newest first."""
    return Job.objects.filter(task=TASK, study__inbox_of=user)


def request_import(user: User, name: str, file: IO[bytes], slug: str = "") -> Job:
    """A file that is plainly no study is refused at once."""
    if slug:
        require_free(slug)
    path = folder("imports") / new_code()
    try:
        with path.open("wb") as copy:
            shutil.copyfileobj(file, copy)
        with reading(path, name), transaction.atomic():
            inbox, _ = Study.objects.select_for_update().get_or_create(
                inbox_of=user, defaults={"slug": new_code(), "state": Study.State.INBOX, "document": {}}
            )
            return start_job(TASK, inbox, file=path.name, name=name, slug=slug, owner=user.pk)
    except BaseException:
        path.unlink(missing_ok=True)
        raise


def import_study(job: Job, progress: Progress) -> dict[str, Any]:
    def hand_over(study: Study, imported: Imported) -> User:
        require_attempt(job)
        owner = User.objects.get(pk=job.arguments["owner"])
        Job.objects.filter(pk=job.pk).update(study=study, result=imported.model_dump())
        _close_if_empty(job.study_id)
        record_import(study, owner.username, job.arguments["name"])
        return owner

    path = folder("imports") / job.arguments["file"]
    result = job.result
    if result is None:
        with reading(path, job.arguments["name"]) as reader:
            result = import_file(reader, job.arguments["slug"], progress, hand_over).model_dump()
    path.unlink(missing_ok=True)
    return result


def record_import(study: Study, researcher: str, file: str) -> None:
    study.audit_entries.create(
        researcher=researcher, action="import-study", summary="Import the study", details={"file": file[:200]}
    )


def clear_imports() -> None:
    """Delete the files of imports that have ended, and after a day the record of those that failed."""
    for path in folder("imports").iterdir():
        job = Job.objects.filter(task=TASK, arguments__file=path.name).first()
        with suppress(FileNotFoundError):
            if not job.pending if job else path.stat().st_mtime < time.time() - UNCLAIMED_SECONDS:
                path.unlink()
    old = timezone.now() - FAILURES_KEPT_FOR
    for inbox in Study.objects.filter(state=Study.State.INBOX, jobs__finished__lt=old).distinct():
        with transaction.atomic():
            inbox.jobs.filter(finished__lt=old).delete()
            _close_if_empty(inbox.pk)


def _close_if_empty(inbox: int) -> None:
    for study in Study.objects.select_for_update().filter(pk=inbox):
        if not study.jobs.exists():
            study.delete()
