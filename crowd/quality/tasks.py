"""Judging people who never finish, when their lease runs out or the round closes, and keeping the flags current."""

import time
from dataclasses import asdict
from typing import Any

from django.db.models import F, Q, Sum

from crowd.models import Verdict, Weighing
from crowd.quality import flags
from crowd.quality.actions import TASK, judge_idle, request_update, unruled
from crowd.quality.limits import MEASURES, flags_of
from studies.db.cursor import write_cursor
from studies.jobs import Progress, logging_failures, watched_rounds
from studies.models import Enrolment, Job, Round, Study

AT_A_TIME = 200
"""People per round and pass, so that a large round holds up no other chore of the worker."""
LOOK_EVERY = 10
_next_look = 0.0


def judge_drop_outs() -> None:
    """Each is judged once, and again only if they have answered more or the round has closed since."""
    limited = Q()
    for measure in MEASURES:
        key = f"document__quality__max_{measure.key}"
        limited |= Q(**{f"{key}__isnull": False}) & ~Q(**{key: None})
    for round in Round.objects.filter(limited).exclude(state=Round.State.DRAFT):
        with logging_failures("judge drop-outs", round=round.pk):
            _judge_round(round)


def _judge_round(round: Round) -> None:
    closed = round.state == Round.State.CLOSED
    due = unruled(round).exclude(verdict__done=F("done"), verdict__closed__in={closed, True})
    if not closed:
        due = due.filter(finished=None).exclude(leased_until__gt=time.time())
    batch = list(due[:AT_A_TIME])
    if not batch:
        return
    # Whoever waits for a paused round has not left.
    if round.state != Round.State.PAUSED:
        judge_idle(round, batch)
    Verdict.objects.bulk_create(
        [Verdict(enrolment=enrolment, done=enrolment.done, closed=closed) for enrolment in batch],
        update_conflicts=True,
        unique_fields=["enrolment"],
        update_fields=["done", "closed"],
    )


def update_flags(job: Job, progress: Progress) -> dict[str, Any]:
    due = list(flags.outdated().filter(round__study=job.study_id).values_list("pk", flat=True))
    weighed = 0
    for some, evidence in flags.weigh(due):
        rows = {
            one.pk: Weighing(
                enrolment_id=one.pk,
                evidence=asdict(evidence[one.pk]),
                flagged=bool(flags_of(one.round, evidence[one.pk])),
                **dict(zip(Weighing.MARKS, flags.marks_of(one), strict=True)),
            )
            for one in some
        }
        with write_cursor():
            # Whoever is locked is answering or withdrawing, which outdates their row anyway.
            free = Enrolment.objects.filter(pk__in=rows).select_for_update(no_key=True, skip_locked=True)
            Weighing.objects.bulk_create(
                [rows[pk] for pk in free.values_list("pk", flat=True)],
                update_conflicts=True,
                unique_fields=["enrolment"],
                update_fields=["evidence", "flagged", *Weighing.MARKS],
            )
        weighed += len(some)
        progress(weighed / len(due))
    return {"enrolments": weighed}


def keep_flags_current() -> None:
    """So that a page seldom has to wait. People at work are no reason yet, and a failed job is left to a page."""
    global _next_look
    if (start := time.monotonic()) < _next_look:
        return
    idle = flags.outdated().filter(round__in=watched_rounds()).exclude(leased_until__gt=time.time())
    backlogs = idle.values("round__study").annotate(answers=Sum(F("done") + flags.PER_PERSON))
    for study in Study.objects.filter(
        pk__in=backlogs.filter(answers__gt=flags.MOST_ON_A_PAGE).values("round__study")
    ):
        with logging_failures("flags", study=study.pk):
            last = study.jobs.filter(task=TASK).first()
            if not last or last.state != Job.State.FAILED:
                request_update(study)
    # Looking takes at most a hundredth of the time, however many people the installation has.
    _next_look = start + max(LOOK_EVERY, 100 * (time.monotonic() - start))
