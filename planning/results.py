"""Dry runs, forecasts and comparisons hold no participant's data, and are kept as the results of their jobs."""

from typing import Any, TypeVar

from studies.errors import or_missing
from studies.jobs import start_job
from studies.models import Job, Round

KEPT_JOBS = 20

Result = TypeVar("Result")


def request_result(task: str, round: Round, **arguments: Any) -> Job:
    """Start the job, unless the same one is waiting. Only the last few are kept."""
    jobs = round.jobs.filter(task=task)
    last = jobs.first()
    if last and last.state == Job.State.QUEUED and last.arguments == arguments:
        return last
    ended = jobs.filter(state__in=[Job.State.DONE, Job.State.FAILED])
    Job.objects.filter(pk__in=list(ended.values_list("pk", flat=True)[KEPT_JOBS:])).delete()
    return start_job(task, round.study, round, **arguments)


def find_result(task: str, round: Round) -> tuple[Any, Job | None]:
    """What the task last returned, if anything, and a newer attempt that is under way or has failed."""
    jobs = round.jobs.filter(task=task)
    last = jobs.first()
    if last is None or last.state == Job.State.DONE:
        return last.result if last else None, None
    return jobs.filter(state=Job.State.DONE).values_list("result", flat=True).first(), last


def require(result: Result | None, what: str) -> Result:
    return or_missing(result, f"The round has no {what} yet. Ask for one with POST.")
