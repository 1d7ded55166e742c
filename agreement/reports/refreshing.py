"""Reports that refresh by themselves, at a rate that keeps the work to a few percent of the time."""

import time
from datetime import timedelta

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from agreement.analysis.options import ReportOptions
from agreement.reports.actions import TASK, find_report, last_job, report_stamp
from studies.jobs import apart, one_at_a_time, start_job, watched_rounds
from studies.models import Enrolment, Job, Round

SHORTEST_PAUSE = 10
PAUSE_PER_SECOND_OF_WORK = 30
PAUSE_PER_SECOND_OF_LOOKING = 200
AFTER_FAILURE = timedelta(minutes=10)

_next_look: dict[str, float] = {}


def refresh_reports() -> None:
    """Look through the rounds. Each state has its own pace, so a large archive does not slow open rounds."""
    touched = Enrolment.objects.filter(round=OuterRef("pk"), changes__gt=0)
    for state in (Round.State.OPEN, Round.State.PAUSED, Round.State.CLOSED):
        start = time.monotonic()
        if start >= _next_look.get(state, 0):
            cpu = time.thread_time()
            for round in watched_rounds().filter(Exists(touched) | Q(report__isnull=False), state=state):
                with apart("refresh the report", round=round.pk):
                    refresh_report(round)
            _next_look[state] = start + PAUSE_PER_SECOND_OF_LOOKING * (time.thread_time() - cpu)


def refresh_report(round: Round) -> Job | None:
    """Start a report if the last one is out of date, has rested long enough, and none is on its way.

    After one that crashed, only a researcher starts the next.
    """
    report, now = find_report(round), timezone.now()
    if report and now < report.created + _pause(report.seconds):
        return None
    stamp = report_stamp(round, ReportOptions.model_validate(report.options if report else {}))
    if report and report.answers_stamp == stamp:
        return None
    with one_at_a_time(round):
        last = last_job(round)
        if last and (last.pending or last.crashed or _failed_lately(last, stamp)):
            return None
        return start_job(TASK, round.study, round, stamp=stamp)


def _pause(seconds_of_work: float) -> timedelta:
    return timedelta(seconds=max(SHORTEST_PAUSE, PAUSE_PER_SECOND_OF_WORK * seconds_of_work))


def _failed_lately(job: Job, stamp: str) -> bool:
    if job.state != Job.State.FAILED or job.finished is None:
        return False
    pause = _pause((job.finished - (job.started or job.finished)).total_seconds())
    same_answers = job.arguments.get("stamp") == stamp
    return timezone.now() < job.finished + (max(pause, AFTER_FAILURE) if same_answers else pause)
