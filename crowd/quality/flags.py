"""Evidence on many people at once. A job stores it, and it is used for as long as their answers are the same.

Limits and a person's own page read the answers themselves, so no decision rests on what is stored here.
"""

import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import timedelta
from math import inf
from typing import Any

from django.db import transaction
from django.db.models import F, Q, QuerySet, Sum
from django.utils import timezone

from crowd.models import Weighing
from crowd.quality.evidence import ErrorCount, Evidence, gather_evidence
from crowd.quality.limits import flags_of
from studies.db.batches import batches
from studies.db.cursor import write_cursor
from studies.jobs import Progress, apart, start_job, watched_rounds
from studies.models import Enrolment, Job, Study

TASK = "update_flags"
MOST_ON_A_PAGE = 5000
"""Answers that a page reads while its visitor waits. A study with fewer never needs the job."""
PER_PERSON = 5
"""Loading a person costs as much as reading this many answers."""
BATCH = 200
PAUSE = timedelta(minutes=1)
LOOK_EVERY = 10

_CURRENT = Q(weighing__version=F("round__version"), weighing__changes=F("changes"), weighing__done=F("done"))
_next_look = 0.0


class EvidenceReader:
    """For one request. Where the stored evidence is out of date, it reads up to `most` answers."""

    def __init__(self, most: float = inf) -> None:
        self.left = most
        self.behind: set[int] = set()
        """The enrolments for which that was too few. They get their older evidence, or none."""
        self._read: dict[int, Evidence] = {}

    def evidence(self, enrolments: Sequence[Enrolment]) -> dict[int, Evidence]:
        """By enrolment id. Each enrolment must have its round loaded."""
        rows = Weighing.objects.filter(enrolment__in=[one.pk for one in enrolments])
        stored = {pk: rest for pk, *rest in rows.values_list("enrolment", "evidence", *Weighing.MARKS)}
        due = [
            one
            for one in enrolments
            if one.pk not in self._read
            and stored.get(one.pk, [])[1:] != _marks(one)
            and self._take(one.pk, one.done)
        ]
        for some in _portions(due):
            self._read |= gather_evidence(some)
        return {
            one.pk: self._read.get(one.pk) or (_unpack(stored[one.pk][0]) if one.pk in stored else Evidence())
            for one in enrolments
        }

    def flagged(self, enrolments: QuerySet[Enrolment]) -> set[int]:
        """The ids of the participants who have a flag in one of these enrolments."""
        found, due = set(), []
        rows = enrolments.annotate(current=_CURRENT).exclude(current=True, weighing__flagged=False)
        fields = ("pk", "participant", "done", "current", "weighing__flagged")
        for pk, person, done, current, flagged in rows.order_by("done", "pk").values_list(*fields):
            if not current and self._take(pk, done):
                due.append(pk)
            elif flagged:
                found.add(person)
        for some, evidence in _weigh(due):
            self._read |= evidence
            found |= {one.participant_id for one in some if flags_of(one.round, evidence[one.pk])}
        return found

    def _take(self, enrolment: int, done: int) -> bool:
        if done + PER_PERSON > self.left:
            self.behind.add(enrolment)
            return False
        self.left -= done + PER_PERSON
        return True


def request_update(study: Study) -> Job:
    """The job that is on its way or has just ended, or else a new one."""
    if last := _recent_job(study):
        return last
    with transaction.atomic():
        list(Study.objects.select_for_update(no_key=True).filter(pk=study.pk).values_list("pk"))
        return _recent_job(study) or start_job(TASK, study)


def update_flags(job: Job, progress: Progress) -> dict[str, Any]:
    due = list(_outdated().filter(round__study=job.study_id).values_list("pk", flat=True))
    weighed = 0
    for some, evidence in _weigh(due):
        rows = {
            one.pk: Weighing(
                enrolment_id=one.pk,
                evidence=asdict(evidence[one.pk]),
                flagged=bool(flags_of(one.round, evidence[one.pk])),
                **dict(zip(Weighing.MARKS, _marks(one), strict=True)),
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
    idle = _outdated().filter(round__in=watched_rounds()).exclude(leased_until__gt=time.time())
    backlogs = idle.values("round__study").annotate(answers=Sum(F("done") + PER_PERSON))
    for study in Study.objects.filter(
        pk__in=backlogs.filter(answers__gt=MOST_ON_A_PAGE).values("round__study")
    ):
        with apart("flags", study=study.pk):
            last = study.jobs.filter(task=TASK).first()
            if not last or last.state != Job.State.FAILED:
                request_update(study)
    # Looking takes at most a hundredth of the time, however many people the installation has.
    _next_look = start + max(LOOK_EVERY, 100 * (time.monotonic() - start))


def _recent_job(study: Study) -> Job | None:
    return study.jobs.filter(Q(finished=None) | Q(finished__gt=timezone.now() - PAUSE), task=TASK).first()


def _outdated() -> QuerySet[Enrolment]:
    return Enrolment.objects.filter(Q(weighing=None) | ~_CURRENT)


def _marks(enrolment: Enrolment) -> list[int]:
    return [enrolment.round.version, enrolment.changes, enrolment.done]


def _weigh(ids: list[int]) -> Iterator[tuple[list[Enrolment], dict[int, Evidence]]]:
    """The marks are read before the answers, so evidence is never older than it is said to be."""
    for batch in batches(iter(ids), BATCH):
        for some in _portions(list(Enrolment.objects.filter(pk__in=batch).prefetch_related("round"))):
            yield some, gather_evidence(some)


def _portions(enrolments: list[Enrolment]) -> Iterator[list[Enrolment]]:
    """PostgreSQL hands over a query's rows all at once, and a few people may have given most of them."""
    some, answers = [], 0
    for one in enrolments:
        some.append(one)
        if (answers := answers + one.done) > MOST_ON_A_PAGE:
            yield some
            some, answers = [], 0
    if some:
        yield some


def _unpack(stored: dict[str, Any]) -> Evidence:
    parts: dict[str, Any] = {
        name: ErrorCount(**one) if isinstance(one, dict) else one for name, one in stored.items()
    }
    return Evidence(**parts)
