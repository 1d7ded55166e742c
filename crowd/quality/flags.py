"""Evidence on many people at once. A job stores it, and it is used for as long as their answers are the same.

Limits and a person's own page read the answers themselves, so no decision rests on what is stored here.
"""

from collections.abc import Iterator, Sequence
from math import inf
from typing import Any

from django.db.models import F, Q, QuerySet

from crowd.models import Weighing
from crowd.quality.evidence import ErrorCount, Evidence, gather_evidence
from crowd.quality.limits import flags_of
from studies.db.batches import batches
from studies.models import Enrolment

MOST_ON_A_PAGE = 5000
"""Answers that a page reads while its visitor waits. A study with fewer never needs the job."""
PER_PERSON = 5
"""Loading a person costs as much as reading this many answers."""
BATCH = 200

_CURRENT = Q(weighing__version=F("round__version"), weighing__changes=F("changes"), weighing__done=F("done"))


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
            and stored.get(one.pk, [])[1:] != marks_of(one)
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
        for some, evidence in weigh(due):
            self._read |= evidence
            found |= {one.participant_id for one in some if flags_of(one.round, evidence[one.pk])}
        return found

    def _take(self, enrolment: int, done: int) -> bool:
        if done + PER_PERSON > self.left:
            self.behind.add(enrolment)
            return False
        self.left -= done + PER_PERSON
        return True


def outdated() -> QuerySet[Enrolment]:
    return Enrolment.objects.filter(Q(weighing=None) | ~_CURRENT)


def marks_of(enrolment: Enrolment) -> list[int]:
    return [enrolment.round.version, enrolment.changes, enrolment.done]


def weigh(ids: list[int]) -> Iterator[tuple[list[Enrolment], dict[int, Evidence]]]:
    """The marks are read before the answers, so evidence is never older than it is said to be."""
    for batch in batches(ids, BATCH):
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
