"""Asking for a round's report, storing it and finding it."""

import sys
import time
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from agreement.analysis.options import ReportOptions
from agreement.analysis.weighting import require_votes, require_weights
from agreement.models import CONTENT, Report, ReportPart
from agreement.reports.rounds import (
    attribute_values,
    attributes_of,
    comparable_rounds,
    compared_round,
    compute_report,
)
from agreement.reports.showing import as_json, lay_out
from studies.db.garbage import collector_paused
from studies.documents.section import suggestion
from studies.errors import Missing, Refusal
from studies.jobs import Progress, round_of, start_job
from studies.models import Job, Round
from studies.observations import answers_stamp, counted_answers

TASK = "write_report"
KEPT_JOBS = 20
METHODS = 3
"""Raise it when the same answers give other figures or sentences, and stored reports are computed anew."""


def request_report(round: Round, options: ReportOptions | None = None) -> Job:
    """Start a report. Options that are not set keep the values that the last report had."""
    changes = options.model_dump(exclude_unset=True) if options else {}
    for name in filter(None, [changes.get("group_by"), *changes.get("weights", ())]):
        if name not in (known := attributes_of(round)):
            raise Refusal(f"Nobody in this round has the attribute “{name}”. {suggestion(name, known)}")
    if shares := changes.get("weights"):
        require_votes(round.kind.shape)
        voted = counted_answers(round).filter(assignment__enrolment=OuterRef("pk"))
        voters = round.enrolments.filter(Exists(voted)).values_list("participant__pseudonym", flat=True)
        require_weights(list(voters), shares, attribute_values(round, shares))
    if slug := changes.get("compare_with"):
        slugs = [other.slug for other in comparable_rounds(round)]
        if slug not in slugs:
            raise Refusal(
                f"This round cannot be compared with “{slug}”: both must have opened, and give each item "
                f"a score. {suggestion(slug, slugs)}"
            )
    last = last_job(round)
    if last and last.state == Job.State.QUEUED and last.arguments == {"options": changes}:
        return last
    return start_job(TASK, round.study, round, options=changes)


def write_report(job: Job, progress: Progress) -> dict[str, Any]:
    """Compute the round's report, and store it in place of the last one."""
    round = round_of(job)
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
        Report.objects.filter(round=round).delete()
        Report.objects.create(
            round=round,
            summary=summary,
            outline=outline,
            options=options.model_dump(),
            exclusions=result["exclusions"],
            answers_stamp=stamp,
            seconds=seconds,
        ).add(parts)
    return summary


def find_report(round: Round, *large_fields: str) -> Report | None:
    """The round's latest report. Name `outline` to load that with it."""
    report = Report.objects.filter(round=round).defer(*{"outline"} - set(large_fields)).first()
    if report:
        report.round = round
    return report


def latest_report(round: Round, *large_fields: str) -> Report:
    report = find_report(round, *large_fields)
    if report is None and (failure := last_failure(round)):
        raise Missing(f"The round has no report, because computing it failed. {failure}")
    if report is None:
        raise Missing("The round has no report yet. One is computed when answers arrive, or when you ask.")
    return report


def report_stamp(round: Round, options: ReportOptions) -> str:
    """Differs whenever the methods, or the answers that a report with these options rests on, may have changed."""
    rounds = filter(None, (round, compared_round(round, options)))
    stamp = "+".join(f"{answers_stamp(one)}.{one.items_seen}" for one in rounds) + f" by {METHODS}"
    return f"{stamp} closed" if round.closed_by else stamp


def is_up_to_date(report: Report) -> bool:
    return report.answers_stamp == report_stamp(report.round, ReportOptions.model_validate(report.options))


def last_job(round: Round) -> Job | None:
    return round.jobs.filter(task=TASK).first()


def last_failure(round: Round) -> str | None:
    """Why the last attempt at a report failed, if it did. That stands while the next one is under way."""
    job = _last_ended(round)
    return job.error if job and job.state == Job.State.FAILED and not job.cancelled else None


def _last_ended(round: Round) -> Job | None:
    return round.jobs.filter(task=TASK, state__in=[Job.State.DONE, Job.State.FAILED]).first()


def _forget_jobs(round: Round, current: Job) -> None:
    """Somebody may still be asking after a job that they started, so the last few of those stay."""
    earlier = round.jobs.filter(task=TASK, id__lt=current.pk)
    if (ended := _last_ended(round)) and ended.state == Job.State.FAILED:
        earlier = earlier.exclude(pk=ended.pk)
    asked_for = earlier.filter(arguments__has_key="options").values_list("id", flat=True)
    earlier.exclude(id__in=list(asked_for[:KEPT_JOBS])).delete()
