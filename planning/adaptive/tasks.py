"""Planning an adaptive round's waves, and deciding when the next is due.

The planners are imported where they are used, because web processes load this module.
"""

import time
from datetime import timedelta
from typing import Any

from django.db.models import F, Q, Sum
from django.utils import timezone

from agreement.models import Waves
from studies.assignment.budgets import budget_of
from studies.jobs import Progress, logging_failures, one_at_a_time, round_of, start_job, watched_rounds
from studies.models import Job, Round

TASK = "plan_waves"
TUPLE_WAVES = 32
"""A best–worst round is planned anew about this often. Other rounds are after any answer."""
FEWEST_NEW_ANSWERS = 10
PAUSE_PER_SECOND_OF_WORK = 2
GLANCE_SECONDS = 0.15
FAST_CROWD = 3
"""From this many answers between two glances, a job stays on for the next wave."""
LONGEST_STAY = 30
AFTER_FAILURE = timedelta(minutes=1)


def plan_wave(round: Round) -> bool:
    """Plan the work that is still unclaimed, if enough has changed since the last time. Returns whether it had."""
    waves, changes = Waves.objects.get_or_create(round=round)[0], _changes(round)
    if round.building or not _is_due(round, waves, changes):
        return False
    from planning.adaptive.settling import plan_budget
    from planning.adaptive.tuples import plan_tuples

    start, budget = time.thread_time(), budget_of(round)
    planned = plan_budget(round, budget) if budget else plan_tuples(round)
    Waves.objects.filter(pk=waves.pk, count=waves.count).update(
        count=F("count") + int(planned.changed and changes > 0),
        changes=changes if planned.whole else None,
        version=round.version,
        settled=planned.settled,
        seconds=time.thread_time() - start,
        planned=timezone.now(),
    )
    return True


def plan_waves(job: Job, progress: Progress) -> dict[str, Any]:
    """Plan a wave. While answers pour in, stay and plan the next, since a new job would come seconds late."""
    round, until = round_of(job), time.monotonic() + LONGEST_STAY
    round.jobs.filter(task=TASK, id__lt=job.pk).delete()
    while True:
        round, before = round_of(job), _changes(round)
        plan_wave(round)
        waves = Waves.objects.get(round=round)
        pause = max(GLANCE_SECONDS, PAUSE_PER_SECOND_OF_WORK * waves.seconds)
        at_work = round.enrolments.filter(leased_until__gt=time.time())
        if time.monotonic() + pause > until or not at_work.exists():
            return {"waves": waves.count}
        time.sleep(pause)
        progress(0)
        if _changes(round) - before < FAST_CROWD:
            return {"waves": waves.count}


def start_due_waves() -> None:
    adaptive = Q(document__adaptive__has_key="full_depth") | Q(document__settings__design="adaptive")
    for round in watched_rounds().filter(adaptive, state=Round.State.OPEN, building=False):
        with logging_failures("start a wave", round=round.pk):
            _start_if_due(round)


def _start_if_due(round: Round) -> None:
    waves, now = Waves.objects.filter(round=round).first(), timezone.now()
    if waves and waves.planned:
        rested = now >= waves.planned + timedelta(seconds=PAUSE_PER_SECOND_OF_WORK * waves.seconds)
        if not (rested and _is_due(round, waves, _changes(round))):
            return
    with one_at_a_time(round):
        last = round.jobs.filter(task=TASK).first()
        failed = last and last.state == Job.State.FAILED and now < (last.finished or now) + AFTER_FAILURE
        crashed = last and last.crashed and last.arguments.get("version") == round.version
        if not (last and (last.pending or failed or crashed)):
            start_job(TASK, round.study, round, version=round.version)


def _is_due(round: Round, waves: Waves, changes: int) -> bool:
    if waves.changes is None or waves.version < round.version:
        return True
    enough = 1 if round.spec.adaptive else max(FEWEST_NEW_ANSWERS, round.unit_count // TUPLE_WAVES)
    return abs(changes - waves.changes) >= enough


def _changes(round: Round) -> int:
    return round.enrolments.aggregate(total=Sum("changes", default=0))["total"]
