"""The job that writes a report, and the chore that refreshes reports. That pauses for long between its jobs."""

import sys
import time
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from agreement.analysis.options import ReportOptions
from agreement.models import CONTENT, Report, ReportPart
from agreement.reports.actions import start_report
from agreement.reports.queries import (
    find_report,
    last_ended,
    last_job,
    report_jobs,
    report_stamp,
    stored_report,
)
from agreement.reports.rounds import compute_report
from agreement.reports.showing import as_json, lay_out
from studies.codebook.versions import as_of_version
from studies.db.garbage import collector_paused
from studies.jobs import Progress, logging_failures, one_at_a_time, round_of, watched_rounds
from studies.models import Enrolment, Job, Round

KEPT_JOBS = 20
SHORTEST_PAUSE = 10
PAUSE_PER_SECOND_OF_WORK = 30
PAUSE_PER_SECOND_OF_LOOKING = 200
AFTER_FAILURE = timedelta(minutes=10)

_next_look: dict[str, float] = {}


def write_report(job: Job, progress: Progress) -> dict[str, Any]:
    """Compute the round's report, and store it in place of the last one."""
    round = round_of(job)
    if version := job.arguments.get("version"):
        round = as_of_version(round, version)
    _forget_jobs(round, job)
    last = find_report(round)
    options = ReportOptions.model_validate((last.options if last else {}) | job.arguments.get("options", {}))
    stamp, modules, start = report_stamp(round, options), len(sys.modules), time.monotonic()
    with collector_paused():
        result = compute_report(round, options, lambda done, step: progress(0.9 * done))
        result |= {"answers_stamp": stamp, "computed": timezone.now().isoformat()}
        outline, parts = lay_out(result, round)
        parts += ReportPart.of_text(CONTENT, as_json(result | {"methods": outline["methods"]}))
    seconds = time.monotonic() - start
    if len(sys.modules) > modules:
        # Loading libraries took much of that time, and will not happen again.
        seconds = min(seconds, last.seconds if last else 0)
    verdict = result["verdict"]
    summary = {
        "verdict": verdict,
        "figure": result["measures"].get(verdict["measure"] or ""),
        **{key: result[key] for key in ("counts", "simulated")},
    }
    with transaction.atomic():
        stored_report(round).delete()
        Report.objects.create(
            round=round,
            codebook_version=round.as_given,
            summary=summary,
            outline=outline,
            options=options.model_dump(),
            exclusions=result["exclusions"],
            answers_stamp=stamp,
            seconds=seconds,
        ).add(parts)
    return summary


def refresh_reports() -> None:
    """Look through the rounds. Each state has its own pace, so a large archive does not slow open rounds."""
    touched = Enrolment.objects.filter(round=OuterRef("pk"), changes__gt=0)
    reported = Report.objects.filter(round=OuterRef("pk"))
    for state in (Round.State.OPEN, Round.State.PAUSED, Round.State.CLOSED):
        start = time.monotonic()
        if start >= _next_look.get(state, 0):
            cpu = time.thread_time()
            for round in watched_rounds().filter(Exists(touched) | Exists(reported), state=state):
                with logging_failures("refresh the report", round=round.pk):
                    refresh_report(round)
            _next_look[state] = start + PAUSE_PER_SECOND_OF_LOOKING * (time.thread_time() - cpu)


def for_version(round: Round, version: int | None, refresh: bool) -> Round:
    """The report on one codebook version is kept up to date by those who look at it, and not by the chore."""
    if version is None:
        return round
    then = as_of_version(round, version)
    if refresh and not round.study.archived:
        refresh_report(then)
    return then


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
        return start_report(round, stamp=stamp)


def _pause(seconds_of_work: float) -> timedelta:
    return timedelta(seconds=max(SHORTEST_PAUSE, PAUSE_PER_SECOND_OF_WORK * seconds_of_work))


def _failed_lately(job: Job, stamp: str) -> bool:
    if job.state != Job.State.FAILED or job.finished is None:
        return False
    pause = _pause((job.finished - (job.started or job.finished)).total_seconds())
    same_answers = job.arguments.get("stamp") == stamp
    return timezone.now() < job.finished + (max(pause, AFTER_FAILURE) if same_answers else pause)


def _forget_jobs(round: Round, current: Job) -> None:
    """Somebody may still be asking after a job that they started, so the last few of those stay."""
    earlier = report_jobs(round).filter(id__lt=current.pk)
    if (ended := last_ended(round)) and ended.state == Job.State.FAILED:
        earlier = earlier.exclude(pk=ended.pk)
    asked_for = earlier.filter(arguments__has_key="options").values_list("id", flat=True)
    earlier.exclude(id__in=list(asked_for[:KEPT_JOBS])).delete()
