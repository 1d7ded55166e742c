"""The final judgment of people who never finish: when their lease runs out, or when the round closes."""

import time

from django.db.models import F, Q

from crowd.models import Verdict
from crowd.quality.limits import MEASURES, judge_idle, unruled
from studies.jobs import apart
from studies.models import Round

AT_A_TIME = 200
"""People per round and tick, so that a large round holds up no other chore of the worker."""


def judge_drop_outs() -> None:
    """Each is judged once, and again only if they have answered more or the round has closed since."""
    limited = Q()
    for measure in MEASURES:
        key = f"document__quality__max_{measure.key}"
        limited |= Q(**{f"{key}__isnull": False}) & ~Q(**{key: None})
    for round in Round.objects.filter(limited).exclude(state=Round.State.DRAFT):
        with apart("judge drop-outs", round=round.pk):
            _judge(round)


def _judge(round: Round) -> None:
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
