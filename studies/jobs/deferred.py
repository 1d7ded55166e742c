"""Results for which a page would have to read a whole study. In a large study, it waits for a job instead."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any, NamedTuple

from django.db.models import Q
from django.utils import timezone

from studies.codes import digest_of
from studies.jobs import Progress, round_of, start_job
from studies.jobs.actions import IMPORT_LANE
from studies.models import Job, Round, Study

MOST_ON_A_PAGE = 2000
"""Items that a page reads while its visitor waits."""
KEPT = timedelta(minutes=5)
RETRY_AFTER = timedelta(seconds=15)
LANE = "findings"


class DeferredResult(NamedTuple):
    result: dict[str, Any] | None
    job: Job | None = None
    """Where there is no result: the job that is under way, or has failed."""
    may_lag: bool = False
    """A job found the result, up to `KEPT` ago, and answers may have come since."""


class Deferred(NamedTuple):
    """A function of a study or a round, and of further arguments, with the name of its job.

    The further arguments and the result must be JSON.
    """

    task: str
    find: Callable[..., dict[str, Any]]

    def work(self, job: Job, progress: Progress) -> dict[str, Any]:
        return self.find(round_of(job) if job.round_id else job.study, **job.arguments["asked"])

    def for_page(self, subject: Study | Round, size: int, **asked: Any) -> DeferredResult:
        """`size` is the number of items that it would have to read."""
        if size <= MOST_ON_A_PAGE:
            return DeferredResult(self.find(subject, **asked))
        study, round = (subject.study, subject) if isinstance(subject, Round) else (subject, None)
        arguments: dict[str, Any] = {"asked": asked, "state": _state_of(study)}
        jobs, now = study.jobs.filter(task=self.task), timezone.now()
        old = Q(finished__lt=now - KEPT) | Q(finished__lt=now - RETRY_AFTER, state=Job.State.FAILED)
        job = next((one for one in jobs.filter(round=round).exclude(old) if one.arguments == arguments), None)
        if job is None:
            jobs.filter(old).delete()
            job = start_job(self.task, study, round, lane=f"{self.task}/{LANE}", **arguments)
        if job.state != Job.State.DONE:
            return DeferredResult(None, job)
        return DeferredResult(job.result, may_lag=True)


def forget_results(study: Study, **signal: Any) -> None:
    """They may quote what was erased. A job that is still running asks for another erasure when it ends."""
    study.jobs.filter(lane__endswith=f"/{LANE}").exclude(finished=None).delete()


def _state_of(study: Study) -> str:
    """Differs after anything that a researcher does to the study, apart from cancelling a job."""
    rounds = list(study.rounds.values_list("pk", "version", "state", "unit_count"))
    imported = study.jobs.filter(lane__endswith=f"/{IMPORT_LANE}").values_list("pk", "state").first()
    acted = study.audit_entries.exclude(action__contains="cancel-job").order_by("pk").values_list("pk").last()
    counts = (study.item_count, study.removed_count, bool(study.archived))
    return digest_of(repr((counts, rounds, imported, acted)))
