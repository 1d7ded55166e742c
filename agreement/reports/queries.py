"""Finding a round's report, whether it is up to date, and how its jobs ended."""

from django.db.models import QuerySet

from agreement.analysis.options import ReportOptions
from agreement.models import Report
from agreement.reports.rounds import compared_round
from studies.errors import Missing, or_missing
from studies.models import Job, Round
from studies.observations import answers_stamp

TASK = "write_report"
METHODS = 3
"""Raise it when the same answers give other figures or sentences, and stored reports are computed anew."""


def stored_report(round: Round) -> QuerySet[Report]:
    """Here and below, a round that is `as_of_version` has a report and jobs of its own."""
    return Report.objects.filter(round=round, codebook_version=round.as_given)


def report_jobs(round: Round) -> QuerySet[Job]:
    jobs = round.jobs.filter(task=TASK)
    return (
        jobs.filter(arguments__version=round.as_given)
        if round.as_given
        else jobs.exclude(arguments__has_key="version")
    )


def find_report(round: Round, *large_fields: str) -> Report | None:
    """The round's latest report. Name `outline` to load that with it."""
    report = stored_report(round).defer(*{"outline"} - set(large_fields)).first()
    if report:
        report.round = round
    return report


def latest_report(round: Round, *large_fields: str) -> Report:
    report = find_report(round, *large_fields)
    if report is None and (failure := last_failure(round)):
        raise Missing(f"The round has no report, because computing it failed. {failure}")
    why = "The round has no report yet. One is computed when answers arrive, or when you ask."
    return or_missing(report, why)


def report_stamp(round: Round, options: ReportOptions) -> str:
    """Differs whenever the methods, or the answers that a report with these options rests on, may have changed."""
    rounds = filter(None, (round, compared_round(round, options)))
    stamp = "+".join(f"{answers_stamp(one)}.{one.items_seen}" for one in rounds) + f" by {METHODS}"
    return f"{stamp} closed" if round.closed_by else stamp


def is_up_to_date(report: Report) -> bool:
    return report.answers_stamp == report_stamp(report.round, ReportOptions.model_validate(report.options))


def last_job(round: Round) -> Job | None:
    return report_jobs(round).first()


def last_failure(round: Round) -> str | None:
    """Why the last attempt at a report failed, if it did. That stands while the next one is under way."""
    job = last_ended(round)
    return job.error if job and job.state == Job.State.FAILED and not job.cancelled else None


def last_ended(round: Round) -> Job | None:
    return report_jobs(round).filter(state__in=[Job.State.DONE, Job.State.FAILED]).first()
