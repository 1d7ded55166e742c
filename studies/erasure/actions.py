"""The job that follows every erasure of rows, and finds the copies."""

from contextlib import AbstractContextManager
from typing import Any

from django.conf import settings
from django.db.models import QuerySet

from studies.db.compacting import compact_database
from studies.db.locks import file_lock
from studies.jobs import Progress, start_job
from studies.models import Job, Study
from studies.signals import erasing_copies

TASK = "erase_copies"


def request_erasure(study: Study) -> Job:
    """Call this in the transaction that erases the rows, so that a crash cannot come between the two."""
    job = start_job(TASK, study)
    # One pass serves any number of erasures. The newest job stays, since readers notice new work by its id.
    study.jobs.filter(task=TASK, state=Job.State.QUEUED, id__lt=job.pk).delete()
    return job


def unfinished_erasures() -> QuerySet[Job]:
    return Job.objects.filter(task=TASK).exclude(state=Job.State.DONE)


def erase_after(job: Job, **signal: Any) -> None:
    """A job that was running during an erasure may have written down what it had read before."""
    meanwhile = Job.objects.filter(study=job.study_id, task=TASK, started__gte=job.started)
    if job.task != TASK and meanwhile.exists():
        request_erasure(job.study)


def erase_copies(job: Job, progress: Progress) -> dict[str, Any]:
    erase_now([job.study])
    job.study.jobs.filter(task=TASK, id__lt=job.pk).delete()
    return {}


def erase_now(studies: list[Study]) -> None:
    """One receiver that fails does not keep the others from erasing."""
    with one_erasure_at_a_time():
        outcomes = [
            outcome for study in studies for _, outcome in erasing_copies.send_robust(Study, study=study)
        ]
        compact_database()
    for outcome in outcomes:
        if isinstance(outcome, Exception):
            raise outcome


def one_erasure_at_a_time() -> AbstractContextManager[None]:
    return file_lock(settings.DATA_DIR / "erasure.lock")
