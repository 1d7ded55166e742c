"""A round's life: opening, taking in more items, pausing and closing; and its preview."""

from random import Random
from typing import Any

from django.db import transaction
from django.utils import timezone

from studies.errors import Conflict, Refusal
from studies.jobs import run_job, start_job
from studies.kinds import ShownItem
from studies.models import Job, Round, Study
from studies.pools import places_by_pool
from studies.selection import reply_parents, select_items, thread_above
from studies.units import build_units
from studies.work.leases import Lease
from studies.work.screens import present_leases

BUILT_AT_ONCE = 1000
"""Rounds with up to this many items have their units by the time they are open."""
PREVIEW_UNITS = 10


def open_round(round: Round) -> Job | None:
    """Open a draft, or resume a paused or closed round. Returns the job that is still building units, if any."""
    if round.state == Round.State.DRAFT:
        places_by_pool(round.spec)
        _build(round, _usable_items(round))
    else:
        _move(round, [Round.State.PAUSED, Round.State.CLOSED], Round.State.OPEN, closed=None)
    return _builder(round)


def add_new_items(round: Round) -> Job | None:
    """Let the items uploaded since the round opened join it."""
    if round.state == Round.State.DRAFT:
        raise Conflict("A draft takes all items when it opens.")
    if not round.kind.extendable:
        raise Conflict(
            "This round's design is balanced over the items that it opened with. Add a new round instead."
        )
    if round.building:
        raise Conflict("The round is still taking in items. Try again when that is done.")
    _build(round, _usable_items(round))
    return _builder(round)


def pause_round(round: Round) -> None:
    """Hand out no more units. Answers on their way are still taken."""
    _move(round, [Round.State.OPEN], Round.State.PAUSED)


def close_round(round: Round) -> None:
    """End the collection. Answers that arrive afterwards are kept as surplus."""
    _move(round, [Round.State.OPEN, Round.State.PAUSED], Round.State.CLOSED, closed=timezone.now())


def preview_assignments(round: Round) -> list[dict[str, Any]]:
    """A few units as annotators would get them. Nothing is stored."""
    if round.unit_count:
        units = list(round.units.order_by("position").values_list("items", "thread")[:PREVIEW_UNITS])
    else:
        items = _usable_items(round)[:BUILT_AT_ONCE]
        plan = round.kind.plan(round.spec.settings, items, Random(round.seed))[:PREVIEW_UNITS]
        parents = reply_parents(round.study) if round.kind.shows_thread else {}
        units = [(keys, thread_above(keys[0], parents)) for keys in plan]
    leases = [Lease(number, *unit) for number, unit in enumerate(units, 1)]
    return present_leases(round.study_id, round.spec, round.seed, leases)


def _usable_items(round: Round) -> list[ShownItem]:
    round.study = Study.objects.get(pk=round.study_id)
    if round.study.jobs.filter(task="import_items", state__in=[Job.State.QUEUED, Job.State.RUNNING]).exists():
        raise Conflict("Items are still being imported. Try again when that job is done.")
    if not round.study.item_count:
        raise Refusal("The study has no items yet. Upload some first.")
    items = select_items(round, round.items_seen)
    if not items:
        raise Refusal(
            "No new item passes this round's filter."
            if round.items_seen
            else "No item passes this round's filter."
        )
    round.kind.check(round.spec.settings, items)
    return items


def _build(round: Round, items: list[ShownItem]) -> None:
    start, stop = round.items_seen, round.study.item_count
    opening = (
        {"state": Round.State.OPEN, "opened": timezone.now()} if round.state == Round.State.DRAFT else {}
    )
    unchanged = Round.objects.filter(pk=round.pk, items_seen=start, version=round.version, building=False)
    job = None
    with transaction.atomic():
        if unchanged.update(items_seen=stop, building=True, **opening):
            job = start_job(
                "build_units", round.study, round, first_unit=round.unit_count, start=start, stop=stop
            )
    if job and len(items) <= BUILT_AT_ONCE:
        run_job(job.pk, build_units)
    round.refresh_from_db()
    if round.items_seen == start:
        raise Conflict("The round was edited in the same moment. Try again.")


def _builder(round: Round) -> Job | None:
    """The job that builds the round's units. If it gave up, a new one carries on."""
    job = round.jobs.filter(task="build_units").first() if round.building else None
    if job and job.state == Job.State.FAILED:
        return start_job(job.task, round.study, round, **job.arguments)
    return job


def _move(round: Round, sources: list[Round.State], state: Round.State, **stamps: Any) -> None:
    Round.objects.filter(pk=round.pk, state__in=sources).update(state=state, **stamps)
    round.refresh_from_db()
    if round.state != state:
        raise Conflict(f"A round that is {round.state} cannot be {state}.")
