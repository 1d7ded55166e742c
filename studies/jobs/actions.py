"""Starting and cancelling jobs."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from studies.errors import Conflict
from studies.models import Job, Round, Study
from studies.signals import job_started, job_stopped

IMPORT_LANE = "import_items"
"""Whatever adds or takes back a study's items runs in this lane."""


def start_job(
    task: str, study: Study, round: Round | None = None, lane: str = "", long: bool = False, **arguments: Any
) -> Job:
    """Queue the work that `standpoint.jobs` lists as `task`.

    By default, those with the same task, study and round run one after another. A `long` job is one that can
    take hours in ordinary use. It has a queue apart, and holds up no short one.
    """
    lane = f"{study.pk}/{round.pk if round else ''}/{lane or task}"
    queue = Job.Queue.LONG if long else Job.Queue.SHORT
    job = Job.objects.create(task=task, study=study, round=round, lane=lane, queue=queue, arguments=arguments)
    job_started.send(Job, job=job)
    return job


def round_of(job: Job) -> Round:
    return Round.objects.select_related("study").get(jobs=job)


@contextmanager
def one_at_a_time(round: Round) -> Iterator[None]:
    """A transaction in which to look for a job and start one. It sees what another process has just started."""
    with transaction.atomic():
        list(Round.objects.select_for_update(no_key=True).filter(pk=round.pk).values_list("pk"))
        yield


def cancel_job(job: Job) -> None:
    if not cancel_jobs(Job.objects.filter(pk=job.pk)):
        raise Conflict("The job has ended already.")
    job.refresh_from_db()


def cancel_jobs(jobs: QuerySet[Job]) -> int:
    """End those that wait, and ask those that run to stop.

    One that runs keeps its lane until it has stopped, and is done after all if it was past stopping.
    """
    asked = jobs.filter(state__in=Job.PENDING).update(cancelled=True)
    end_cancelled(jobs.filter(state=Job.State.QUEUED))
    return asked


def end_cancelled(jobs: QuerySet[Job]) -> None:
    stop_jobs(
        jobs.filter(cancelled=True), state=Job.State.FAILED, error="Cancelled.", finished=timezone.now()
    )


def stop_jobs(jobs: QuerySet[Job], **fields: Any) -> None:
    """Record their new state. What must follow a job is queued with that, so that no crash can come between."""
    with transaction.atomic():
        running = list(jobs.filter(state=Job.State.RUNNING).only("task", "study", "started"))
        jobs.update(**fields)
        for job in running:
            job_stopped.send(Job, job=job)
