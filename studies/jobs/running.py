"""One attempt at a job: claiming it, doing its work, and recording how it ended."""

import logging
import time
from collections.abc import Callable, Collection, Mapping
from datetime import timedelta
from typing import Any, NamedTuple

from django.db import IntegrityError, InterfaceError, OperationalError, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from studies.db.locks import in_background
from studies.errors import Refusal
from studies.jobs.actions import end_cancelled, stop_jobs
from studies.models import Job

DEAD_AFTER = timedelta(seconds=20)
MAX_ATTEMPTS = 4
OUT_OF_MEMORY = "This job needed more memory than the server has."

Progress = Callable[[float], None]
"""Told the share done, from 0 to 1. It raises when the job was cancelled or taken over."""
JobFunction = Callable[[Job, Progress], Mapping[str, Any]]

logger = logging.getLogger(__name__)


class Abandoned(Exception):
    """This attempt at the job is no longer wanted."""


class Attempt(NamedTuple):
    job: int
    number: int

    @property
    def row(self) -> QuerySet[Job]:
        """The job, for as long as this attempt has it."""
        return Job.objects.filter(pk=self.job, state=Job.State.RUNNING, attempts=self.number)


def run_job(job_id: int, work: JobFunction) -> None:
    """Claim the job and do it, in this process."""
    if attempt := claim_job(job_id):
        make_attempt(attempt, work)


def claim_job(job_id: int) -> Attempt | None:
    """Nothing, if the job is done, running, or behind another in its lane."""
    queued = Job.objects.filter(pk=job_id, state=Job.State.QUEUED)
    ahead = Q(state=Job.State.RUNNING) | Q(state=Job.State.QUEUED, id__lt=job_id)
    job = queued.only("lane", "attempts").first()
    if job is None or Job.objects.filter(ahead, lane=job.lane).exists():
        return None
    now = timezone.now()
    try:
        with transaction.atomic():
            claimed = queued.filter(attempts=job.attempts).update(
                state=Job.State.RUNNING, attempts=F("attempts") + 1, started=now, heartbeat=now
            )
    except IntegrityError:
        return None  # Another job of its lane started in the same instant.
    return Attempt(job_id, job.attempts + 1) if claimed else None


def make_attempt(attempt: Attempt, work: JobFunction) -> None:
    if (job := attempt.row.first()) is None:
        return
    logger.info("Job started", extra={"facts": {"job": job.pk, "task": job.task, "attempt": job.attempts}})
    background = in_background.set(True)
    try:
        result = work(job, _reporter(attempt))
        stop_jobs(
            attempt.row,
            state=Job.State.DONE,
            progress=1,
            result=result,
            cancelled=False,
            finished=timezone.now(),
        )
    except Abandoned:
        end_cancelled(attempt.row)
    except Refusal as refusal:
        _fail(attempt.row, str(refusal))
    except (OperationalError, InterfaceError):
        # With the database away nothing can be recorded. The heartbeat stops, and the job is tried again.
        raise
    except MemoryError:
        record_crash(attempt.row, OUT_OF_MEMORY)
        raise
    except Exception as error:
        cause = f"An unexpected {type(error).__name__} stopped this job. The server's log has the details."
        _fail(attempt.row, cause)
        raise
    finally:
        in_background.reset(background)


def record_crash(jobs: QuerySet[Job], cause: str) -> None:
    end_cancelled(jobs)
    _fail(jobs, cause, crashed=True)


def hand_back(jobs: QuerySet[Job]) -> None:
    """Queue running jobs again, after they were stopped through no fault of theirs."""
    end_cancelled(jobs)
    stop_jobs(jobs, state=Job.State.QUEUED, sent=None, heartbeat=timezone.now())


def keep_jobs_alive(mine: Collection[Attempt] = ()) -> None:
    """Vouch for this worker's attempts, and requeue the jobs that nobody vouches for."""
    for attempt in mine:
        beat(attempt.row)
    silent = Job.objects.filter(state=Job.State.RUNNING, heartbeat__lt=timezone.now() - DEAD_AFTER)
    dead = silent.exclude(pk__in=[attempt.job for attempt in mine])
    if dead.exists():
        gave_up = f"The worker stopped {MAX_ATTEMPTS} times during this job. It may need more memory."
        record_crash(dead.filter(attempts__gte=MAX_ATTEMPTS), gave_up)
        hand_back(dead)


def beat(jobs: QuerySet[Job]) -> None:
    """A job may lock its own row for long, and the other jobs' heartbeats must not wait for that."""
    with transaction.atomic():
        free = jobs.order_by().select_for_update(no_key=True, skip_locked=True).values("pk")
        Job.objects.filter(pk__in=free).update(heartbeat=timezone.now())


def _fail(jobs: QuerySet[Job], cause: str, crashed: bool = False) -> None:
    stop_jobs(
        jobs, state=Job.State.FAILED, error=cause, crashed=crashed, cancelled=False, finished=timezone.now()
    )


def _reporter(attempt: Attempt) -> Progress:
    last = time.monotonic()

    def report(share: float) -> None:
        nonlocal last
        if time.monotonic() - last > 0.5:
            last = time.monotonic()
            wanted = attempt.row.filter(cancelled=False)
            if not wanted.update(progress=min(float(share), 1.0), heartbeat=timezone.now()):
                raise Abandoned

    return report
