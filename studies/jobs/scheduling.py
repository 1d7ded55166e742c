"""Whose turn it is.

A broker hands messages out in the order they came, so a job's is sent only when a place is free for it. The
study with the fewest jobs running in that queue goes first, and among equals the one that was served longest ago.
"""

from collections import Counter
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from django.db.models import Max
from django.utils import timezone

from studies.jobs.running import beat
from studies.models import Job

RESEND_AFTER = timedelta(seconds=10)
BEAT_EVERY = timedelta(seconds=5)


class Pending(NamedTuple):
    id: int
    study_id: int
    task: str
    lane: str
    queue: str
    state: str
    sent: datetime | None
    heartbeat: datetime | None


class Backlog:
    """All jobs that are queued or running, as of one moment."""

    def __init__(self) -> None:
        self.now = timezone.now()
        rows = Job.objects.filter(state__in=Job.PENDING).order_by("id").values_list(*Pending._fields)
        self.jobs = list(map(Pending._make, rows))

    @cached_property
    def lanes(self) -> dict[str, list[Pending]]:
        """Each lane's jobs, in the order in which they will end."""
        lanes: dict[str, list[Pending]] = {}
        for job in sorted(self.jobs, key=lambda job: job.state != Job.State.RUNNING):
            lanes.setdefault(job.lane, []).append(job)
        return lanes

    def is_on_its_way(self, job: Pending) -> bool:
        return job.state == Job.State.QUEUED and job.sent is not None and job.sent >= self.now - RESEND_AFTER

    def under_way(self, queue: str) -> Counter[int]:
        """By study, the jobs that hold a place or are about to."""
        return Counter(
            job.study_id
            for job in self.jobs
            if job.queue == queue and (job.state == Job.State.RUNNING or self.is_on_its_way(job))
        )

    def ready(self, queue: str) -> list[Pending]:
        """The jobs that lack nothing but a place."""
        firsts = (jobs[0] for jobs in self.lanes.values())
        return [
            job
            for job in firsts
            if job.queue == queue and job.state == Job.State.QUEUED and not self.is_on_its_way(job)
        ]

    def choose(self, queue: str, free: int) -> list[Pending]:
        """The jobs that get these places. The last one is kept for a study that has none."""
        ready, held = self.ready(queue), self.under_way(queue)
        free -= sum(job.queue == queue and self.is_on_its_way(job) for job in self.jobs)
        if not ready or free <= 0:
            return []
        served, chosen = _last_served(queue, {job.study_id for job in ready}), []
        while ready and free > 0:
            job = min(ready, key=lambda job: (held[job.study_id], served[job.study_id], job.id))
            if free == 1 and held[job.study_id]:
                break
            ready.remove(job)
            chosen.append(job)
            held[job.study_id] += 1
            free -= 1
        return chosen


def dispatch_jobs(send: Callable[[Pending], None], free_places: Callable[[], dict[str, int]]) -> None:
    """Send a message for each job whose turn it is, in the queues that this worker serves."""
    backlog = Backlog()
    # Asked second, so that a job which starts meanwhile is counted twice rather than not at all.
    for queue, free in free_places().items():
        chosen = backlog.choose(queue, free)
        for job in chosen:
            if Job.objects.filter(pk=job.id, state=Job.State.QUEUED, sent=job.sent).update(sent=backlog.now):
                send(job)
        # Their heartbeat shows that a worker is there, and that it is only not their turn.
        if passed_over := [
            job.id
            for job in backlog.jobs
            if (job.queue, job.state) == (queue, Job.State.QUEUED)
            and not (job in chosen or backlog.is_on_its_way(job))
            and (job.heartbeat is None or job.heartbeat < backlog.now - BEAT_EVERY)
        ]:
            beat(Job.objects.filter(pk__in=passed_over[:10_000]))


def send_again(job_id: int) -> None:
    """For a message that reached a worker with no free place."""
    Job.objects.filter(pk=job_id, state=Job.State.QUEUED).update(sent=None)


def _last_served(queue: str, studies: set[int]) -> dict[int, float]:
    served = dict.fromkeys(studies, 0.0)
    if len(studies) > 1:
        started = Job.objects.filter(study__in=studies, queue=queue).exclude(started=None).order_by()
        served |= {
            study: last.timestamp() for study, last in started.values_list("study").annotate(Max("started"))
        }
    return served
