"""Long work whose state lives in the database.

Starting a job only writes its row, so a request never waits for a broker. A worker's dispatcher sends a
message for each queued row, sends it again if it is lost, and requeues the jobs of workers that died.
A job may therefore run more than once, and its work must allow that.
"""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.db import IntegrityError, InterfaceError, OperationalError, transaction
from django.db.models import F, Q, QuerySet
from django.dispatch import Signal
from django.utils import timezone

from studies.errors import Conflict, Refusal
from studies.models import Job, Round, Study
from studies.work.turns import in_background

RESEND_AFTER = timedelta(seconds=10)
DEAD_AFTER = timedelta(seconds=20)
MAX_ATTEMPTS = 4
CANCELLED = "Cancelled."

Progress = Callable[[float], None]
"""Told the share done, from 0 to 1. It raises when the job was cancelled or taken over."""
Work = Callable[[Job, Progress], dict[str, Any]]

tick = Signal()
"""Sent every few seconds by each worker, for apps that start jobs by themselves."""

logger = logging.getLogger(__name__)

_running_here: dict[int, int] = {}


class Abandoned(Exception):
    """This attempt at the job is no longer wanted."""


def start_job(task: str, study: Study, round: Round | None = None, lane: str = "", **arguments: Any) -> Job:
    """Queue a job. By default, those with the same task, study and round run one after another."""
    lane = f"{study.pk}/{round.pk if round else ''}/{lane or task}"
    return Job.objects.create(task=task, study=study, round=round, lane=lane, arguments=arguments)


def round_of(job: Job) -> Round:
    return Round.objects.select_related("study").get(jobs=job)


def watched_rounds() -> QuerySet[Round]:
    """Those for which a tick may start jobs. A study that is hidden or deleted has a space in its slug."""
    return Round.objects.exclude(study__slug__contains=" ")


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
    asked = jobs.filter(state__in=Job.PENDING).update(error=CANCELLED)
    _end_cancelled(jobs.filter(state=Job.State.QUEUED))
    return asked


def run_job(job_id: int, work: Work) -> None:
    """Do the job, unless it is done, running, or behind another in its lane."""
    job = _claim(job_id)
    if job is None:
        return
    mine = _attempt(job.pk, job.attempts)
    _running_here[job.pk] = job.attempts
    logger.info("Job started", extra={"facts": {"job": job.pk, "task": job.task, "attempt": job.attempts}})
    background = in_background.set(True)
    try:
        result = work(job, _reporter(mine))
        mine.update(state=Job.State.DONE, progress=1, result=result, error="", finished=timezone.now())
    except Abandoned:
        _end_cancelled(mine)
    except Refusal as refusal:
        mine.update(state=Job.State.FAILED, error=str(refusal), finished=timezone.now())
    except (OperationalError, InterfaceError):
        # With the database away nothing can be recorded. The heartbeat stops, and the job is tried again.
        raise
    except Exception as error:
        message = f"An unexpected {type(error).__name__} stopped this job. The server's log has the details."
        mine.update(state=Job.State.FAILED, error=message, finished=timezone.now())
        raise
    finally:
        in_background.reset(background)
        _running_here.pop(job.pk, None)


def dispatch_jobs(send: Callable[[str, int], None]) -> None:
    """Send a message for each job that could start and has had none lately."""
    now = timezone.now()
    due = Job.objects.filter(Q(sent=None) | Q(sent__lt=now - RESEND_AFTER), state=Job.State.QUEUED)
    for job in due.order_by("id")[:100]:
        if not _blocked(job) and due.filter(pk=job.pk).update(sent=now):
            send(job.task, job.pk)


def keep_jobs_alive() -> None:
    """Vouch for the jobs of this process, and requeue those that nobody vouches for."""
    now = timezone.now()
    for job_id, attempt in list(_running_here.items()):
        _attempt(job_id, attempt).update(heartbeat=now)
    dead = Job.objects.filter(state=Job.State.RUNNING, heartbeat__lt=now - DEAD_AFTER)
    if dead.exists():
        _end_cancelled(dead)
        gave_up = f"The worker stopped {MAX_ATTEMPTS} times during this job. It may need more memory."
        dead.filter(attempts__gte=MAX_ATTEMPTS).update(state=Job.State.FAILED, error=gave_up, finished=now)
        dead.update(state=Job.State.QUEUED, sent=None)


def jobs_are_stalled() -> bool:
    """Whether a job has been waiting for a while with no worker at work."""
    long_ago = timezone.now() - DEAD_AFTER
    pending = Job.objects.filter(state__in=Job.PENDING)
    return (
        pending.filter(created__lt=long_ago).exists() and not pending.filter(heartbeat__gte=long_ago).exists()
    )


def hand_back_jobs() -> None:
    """Requeue the jobs of this process as it shuts down."""
    for job_id, attempt in list(_running_here.items()):
        _end_cancelled(_attempt(job_id, attempt))
        _attempt(job_id, attempt).update(state=Job.State.QUEUED, sent=None)


def _end_cancelled(jobs: QuerySet[Job]) -> None:
    jobs.filter(error=CANCELLED).update(state=Job.State.FAILED, finished=timezone.now())


def _attempt(job_id: int, attempt: int) -> QuerySet[Job]:
    return Job.objects.filter(pk=job_id, state=Job.State.RUNNING, attempts=attempt)


def _blocked(job: Job) -> bool:
    ahead = Q(state=Job.State.RUNNING) | Q(state=Job.State.QUEUED, id__lt=job.pk)
    return Job.objects.filter(ahead, lane=job.lane).exists()


def _claim(job_id: int) -> Job | None:
    job = Job.objects.filter(pk=job_id, state=Job.State.QUEUED).first()
    if job is None or _blocked(job):
        return None
    now = timezone.now()
    try:
        with transaction.atomic():
            claimed = Job.objects.filter(pk=job_id, state=Job.State.QUEUED).update(
                state=Job.State.RUNNING, attempts=F("attempts") + 1, started=now, heartbeat=now
            )
            job.refresh_from_db()
    except IntegrityError:
        return None  # Another job of its lane started in the same instant.
    return job if claimed else None


def _reporter(mine: QuerySet[Job]) -> Progress:
    last = time.monotonic()

    def report(share: float) -> None:
        nonlocal last
        if time.monotonic() - last > 0.5:
            last = time.monotonic()
            if not mine.exclude(error=CANCELLED).update(
                progress=min(float(share), 1.0), heartbeat=timezone.now()
            ):
                raise Abandoned

    return report
