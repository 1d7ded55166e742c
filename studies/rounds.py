"""A round's life: opening, taking in more items, pausing and closing; and its preview."""

from collections.abc import Iterator, Mapping
from itertools import takewhile
from random import Random
from typing import Any

from django.db import transaction
from django.utils import timezone

from studies.access import require_active
from studies.depths import check_adaptive
from studies.documents.arrangement import SOURCE_COLUMN
from studies.errors import Conflict, Refusal
from studies.importing import require_no_import
from studies.jobs import run_job, start_job
from studies.kinds import Shape, ShownItem
from studies.models import Job, Round, Study
from studies.pools import places_by_stratum
from studies.selection import select_items
from studies.units import build_units, check_units, unit_maker
from studies.work.doors import doors
from studies.work.screens import Lease, present_leases

BUILT_AT_ONCE = 1000
"""Rounds with up to this many items have their units by the time they are open."""
PREVIEW_UNITS = 10


def open_round(round: Round) -> Job | None:
    """Open a draft, or resume a paused or closed round. Returns the job that is still building units, if any.

    The drafts that it leads on to open with it.
    """
    require_active(round.study)
    if round.state == Round.State.DRAFT:
        for draft, items in reversed(check_opening(round)):
            _build(draft, items)
    else:
        _move(round, [Round.State.PAUSED, Round.State.CLOSED], Round.State.OPEN, closed=None, closed_by=None)
    return _builder(round)


def check_opening(round: Round) -> list[tuple[Round, list[ShownItem]]]:
    """The draft and those that it leads on to, each with its items. Refuses if one of them could not open."""
    drafts = [round, *takewhile(lambda later: later.state == Round.State.DRAFT, rounds_after(round))]
    return [(draft, _checked(draft)) for draft in drafts]


def rounds_after(round: Round) -> Iterator[Round]:
    """Those that `then` leads through, in their order."""
    while round.spec.then and (later := round.study.rounds.filter(slug=round.spec.then).first()):
        yield (round := later)


def add_new_items(round: Round) -> Job | None:
    """Let the items uploaded since the round opened join it."""
    if round.state == Round.State.DRAFT:
        raise Conflict("A draft takes all items when it opens.")
    if not round.under_way:
        raise Conflict("A closed round takes no more items. Open it again first.")
    if not round.extendable:
        raise Conflict(
            "This round's design is balanced over the items that it opened with. Add a new round instead."
        )
    if round.building:
        raise Conflict("The round is still taking in items. Try again when that is done.")
    _build(round, _usable_items(round, round.items_seen))
    return _builder(round)


def pause_round(round: Round) -> None:
    """Hand out no more units. Answers on their way are still taken."""
    _move(round, [Round.State.OPEN], Round.State.PAUSED)


def close_round(round: Round, by: dict[str, Any] | None = None) -> None:
    """End the collection. Answers that arrive afterwards are kept as surplus. `by` is the rule that ends it."""
    _move(
        round, [Round.State.OPEN, Round.State.PAUSED], Round.State.CLOSED, closed=timezone.now(), closed_by=by
    )


def preview_assignments(round: Round, condition: str = "") -> list[dict[str, Any]]:
    """A few units as annotators would get them. Nothing is stored."""
    narrowed = next((arm.items for arm in round.spec.conditions if arm.key == condition), {})
    if round.unit_count and not narrowed:
        built = round.units.filter(position__gte=0).order_by("position")
        units = list(built.values_list("items", "thread", "own_items")[:PREVIEW_UNITS])
    else:
        items = _usable_items(round, 0, narrowed)[:BUILT_AT_ONCE]
        plan = round.kind.plan(round.spec.settings, items, Random(round.seed))[:PREVIEW_UNITS]
        units = [(unit.items, unit.thread, unit.own_items) for unit in map(unit_maker(round), plan)]
    leases = [Lease(number, *unit) for number, unit in enumerate(units, 1)]
    return present_leases(round.study_id, round.spec, round.seed, leases)


def _checked(round: Round) -> list[ShownItem]:
    """The items of a draft, if its set-up can work."""
    try:
        places_by_stratum(round.spec)
        items = _usable_items(round, 0)
        for arm in round.spec.conditions:
            _usable_items(round, 0, arm.items)
        if round.spec.lists > 1 and round.spec.lists > len(
            round.kind.plan(round.spec.settings, items[:BUILT_AT_ONCE], Random(0))
        ):
            raise Refusal(f"There are fewer units than the {round.spec.lists} lists to cut them into.")
        check_adaptive(round, items)
        check_units(round)
        doors().check_set_up(round)
    except Refusal as refusal:
        raise type(refusal)(f"The round “{round.slug}” cannot open. {refusal}") from None
    return items


def _usable_items(
    round: Round, start: int, narrowed: Mapping[str, list[str]] | None = None
) -> list[ShownItem]:
    round.study = Study.objects.get(pk=round.study_id)
    require_no_import(round.study)
    for source in round.study.rounds.filter(slug__in=round.spec.items.get(SOURCE_COLUMN, ())):
        if source.kind.shape == Shape.TEXTS and SOURCE_COLUMN not in round.study.item_columns:
            raise Refusal(
                f"No items have come out of “{source.slug}” yet. Review its assertions and make items of them."
            )
    if round.lacks_items:
        raise Refusal("The study has no items yet. Upload some first.")
    items = select_items(round, start, narrowed=narrowed)
    if not items:
        wanted, none = dict(narrowed or round.spec.items), "No new item" if start else "No item"
        raise Refusal(f"{none} passes the filter {wanted}." if wanted else f"{none} has been uploaded.")
    round.kind.check(round.spec.settings, items)
    return items


def _build(round: Round, items: list[ShownItem]) -> None:
    start, stop = round.items_seen, round.study.item_count
    opening = (
        {"state": Round.State.OPEN, "opened": timezone.now()} if round.state == Round.State.DRAFT else {}
    )
    unchanged = Round.objects.filter(
        pk=round.pk, state=round.state, items_seen=start, version=round.version, building=False
    )
    job = None
    with transaction.atomic():
        if unchanged.update(items_seen=stop, building=True, **opening):
            job = start_job(
                "build_units", round.study, round, first_unit=round.unit_count, start=start, stop=stop
            )
    if job and len(items) <= BUILT_AT_ONCE:
        run_job(job.pk, build_units)
    round.refresh_from_db()
    if round.state == Round.State.DRAFT:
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
