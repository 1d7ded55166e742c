"""Asking for a round's classifier to be retrained. The pauses keep that to a sixth of one core's time."""

from datetime import timedelta
from typing import Any

from django.db.models import Sum
from django.utils import timezone

from classifiers.active.queries import TASK, last_job, learning_of
from studies.errors import Conflict
from studies.jobs import logging_failures, one_at_a_time, start_job, watched_rounds
from studies.models import Job, Round

SHORTEST_PAUSE = timedelta(seconds=5)
PAUSE_PER_WORK = 5


def request_retraining(round: Round) -> Job:
    """Retrain now, or return the job that is doing so."""
    learning_of(round)
    if not round.unit_count or round.building:
        raise Conflict("The round has no units yet. Open it first.")
    with one_at_a_time(round):
        last = last_job(round)
        if last and last.pending:
            return last
        return start_job(TASK, round.study, round, long=True, **_answers(round, last))


def retrain_due_rounds() -> None:
    learning = watched_rounds().filter(document__active_learning__has_key="model")
    for round in learning.filter(state=Round.State.OPEN, building=False):
        with logging_failures("retrain", round=round.pk):
            last = last_job(round)
            if _has_rested(last) and _answers(round, last)["new"] >= learning_of(round).retrain_every:
                request_retraining(round)


def _answers(round: Round, last: Job | None) -> dict[str, Any]:
    """A withdrawal lowers the count, and is a reason to retrain too."""
    done = round.enrolments.aggregate(total=Sum("done", default=0))["total"]
    return {"answers": done, "new": abs(done - (last.arguments["answers"] if last else 0))}


def _has_rested(job: Job | None) -> bool:
    if job is None or job.finished is None or job.crashed:
        return job is None
    work = job.finished - (job.started or job.finished)
    return timezone.now() >= job.finished + max(SHORTEST_PAUSE, PAUSE_PER_WORK * work)
