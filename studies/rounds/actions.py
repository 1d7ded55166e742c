"""A round's life: opening, taking in more items, pausing and closing; and its preview."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from random import Random
from typing import Any

from django.db import transaction
from django.utils import timezone

from studies.access import require_active
from studies.answering.admission import admission
from studies.assignment.budgets import check_adaptive
from studies.assignment.order import order_of
from studies.assignment.places import admit_all_surplus
from studies.assignment.pools import places_by_stratum
from studies.errors import Conflict, Fault, Refusal
from studies.images.queries import require_images
from studies.items.importing import require_no_import
from studies.items.selection import select_items
from studies.items.texts import require_texts
from studies.jobs import run_job, start_job
from studies.kinds import ShownItem
from studies.models import Job, Round, Study
from studies.rounds.units import build_units, check_units, unit_maker
from studies.samples.drawing import check_sampling, next_draw, require_room
from studies.schema.arrangement import SOURCE_COLUMN
from studies.schema.study import StudyDocument
from studies.screens.context import require_shown_columns
from studies.screens.presenting import Lease, present_leases

BUILT_AT_ONCE = 1000
"""Rounds with up to this many items have their units by the time they are open."""
DRAWN_AT_ONCE = 20_000
"""The same for a sample, if the study has up to this many."""
PREVIEW_UNITS = 10


def open_round(round: Round) -> Job | None:
    """Open a draft, or resume a paused or closed round. Returns the job that is still building units, if any.

    The drafts that it leads on to open with it.
    """
    require_active(round.study)
    if round.state == Round.State.DRAFT:
        for draft, items in reversed(check_opening(round)):
            _build(draft, len(items))
    else:
        _move(round, [Round.State.PAUSED, Round.State.CLOSED], Round.State.OPEN, closed=None, closed_by=None)
        admit_all_surplus(round)
    return _builder(round)


def check_opening(round: Round) -> list[tuple[Round, list[ShownItem]]]:
    """The draft and those that it leads on to, each with its items. Refuses if one of them could not open."""
    drafts = [round, *round.opens_with()]
    return [(draft, _checked(draft)) for draft in drafts]


def add_new_items(round: Round) -> Job | None:
    """Let the items uploaded since the round opened join it. A round with a sample draws its part of them."""
    _require_growing(round)
    items = _usable_items(round, round.items_seen)
    require_images(round, items)
    _build(round, len(items))
    return _builder(round)


def draw_more(round: Round, count: int) -> Job:
    """Add so many items to the round's sample, by the same design."""
    require_room(round, count)
    _require_growing(round)
    if (job := _build(round, count, more=count)) is None:
        raise Conflict("The round was changed in the same moment. Try again.")
    job.refresh_from_db()
    return job


def _require_growing(round: Round) -> None:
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


def pause_round(round: Round) -> None:
    """Hand out no more units. Answers on their way are still taken."""
    _move(round, [Round.State.OPEN], Round.State.PAUSED)


def close_round(round: Round, by: dict[str, Any] | None = None) -> None:
    """End the collection. Answers that arrive afterwards are kept as surplus. `by` is the rule that ends it."""
    _move(round, Round.UNDER_WAY, Round.State.CLOSED, closed=timezone.now(), closed_by=by)


def preview_assignments(round: Round, condition: str = "") -> list[dict[str, Any]]:
    """A few units as annotators would get them. Nothing is stored."""
    narrowed = next((arm.items for arm in round.spec.conditions if arm.key == condition), {})
    if round.unit_count and not narrowed:
        built = round.work_units.order_by("position")
        units = list(built.values_list("items", "thread", "own_items")[:PREVIEW_UNITS])
    else:
        items = _usable_items(round, 0, narrowed)[:BUILT_AT_ONCE]
        plan = round.kind.plan(round.spec.settings, items, Random(round.seed))[:PREVIEW_UNITS]
        units = [(unit.items, unit.thread, unit.own_items) for unit in map(unit_maker(round), plan)]
    leases = [Lease(number, *unit) for number, unit in enumerate(units, 1)]
    return present_leases(round.study_id, round.spec, round.seed, leases)


def set_up_checks(round: Round, items: list[ShownItem]) -> list[Callable[[], object]]:
    """What a draft with these items must pass. Each refuses with a field of the round or of the study."""
    return [
        partial(places_by_stratum, round.spec),
        partial(require_shown_columns, round),
        partial(require_images, round, items),
        partial(_check_lists, round, items),
        partial(check_adaptive, round, items),
        partial(_check_learning, round, items),
        partial(check_sampling, round),
        partial(check_units, round),
        partial(admission().check_set_up, round),
    ]


def draft_items(round: Round) -> list[ShownItem]:
    """The items that a draft would open with. Refuses if they do not suit it, or one of its conditions."""
    items = _usable_items(round, 0)
    for index, arm in enumerate(round.spec.conditions):
        try:
            _usable_items(round, 0, arm.items)
        except Refusal as refusal:
            raise Refusal.at(f"conditions[{index}].items", str(refusal)) from None
    return items


def place_in_document(field: str, position: int) -> str:
    """The whole path of a field that is one of the study's own, or else of the round at this position."""
    if re.split(r"[.\[]", field)[0] in StudyDocument.model_fields:
        return field
    return f"rounds[{position}].{field}".removesuffix(".")


def _checked(round: Round) -> list[ShownItem]:
    """The items of a draft, if its set-up can work."""
    try:
        items = draft_items(round)
        for check in set_up_checks(round, items):
            check()
    except Refusal as refusal:
        message = f"The round “{round.title}” cannot open. {refusal}"
        faults = [Fault(place_in_document(fault.field, round.position), message) for fault in refusal.faults]
        raise type(refusal)(message, faults) from None
    return items


def _check_learning(round: Round, items: list[ShownItem]) -> None:
    if round.spec.active_learning:
        require_texts(items, "Active learning")


def _check_lists(round: Round, items: list[ShownItem]) -> None:
    lists = round.spec.lists
    if lists > 1 and lists > len(round.kind.plan(round.spec.settings, items[:BUILT_AT_ONCE], Random(0))):
        raise Refusal.at("lists", f"There are fewer screens than the {lists} lists to cut them into.")


def _usable_items(
    round: Round, start: int, narrowed: Mapping[str, list[str]] | None = None
) -> list[ShownItem]:
    round.study = Study.objects.get(pk=round.study_id)
    require_no_import(round.study)
    for source in round.study.rounds.filter(slug__in=round.spec.items.get(SOURCE_COLUMN, ())):
        if source.kind.shape.traits.is_free_text and SOURCE_COLUMN not in round.study.item_columns:
            raise Refusal.at(
                "items",
                f"No items have come out of “{source.title}” yet. Review its assertions and make items of them.",
            )
    if round.lacks_items:
        raise Refusal("The study has no items yet. Upload some first.")
    items = select_items(round, start, narrowed=narrowed)
    if not items:
        wanted, none = dict(narrowed or round.spec.items), "No new item" if start else "No item"
        if not wanted:
            raise Refusal(f"{none} has been uploaded.")
        if not all(wanted.values()):
            raise Refusal.at("items", "Nothing is ticked under “Only these items”, so it has no items.")
        raise Refusal.at("items", f"{none} passes the filter: {_in_words(wanted)}.")
    round.kind.check(round.spec.settings, items)
    return items


def _in_words(wanted: Mapping[str, list[str]]) -> str:
    return ", and ".join(
        f"“{column}” must be {' or '.join(f'“{value}”' for value in values[:10])}"
        for column, values in wanted.items()
    )


def _build(round: Round, size: int, more: int = 0) -> Job | None:
    """Of about `size` items: those that the round has not seen, or else `more` from its sample's corpus."""
    seen = round.items_seen
    start, stop = (0, seen) if more else (seen, round.study.item_count)
    drawing: dict[str, Any] = {"draw": next_draw(round), "more": more} if round.spec.sample else {}
    opening = {}
    if round.state == Round.State.DRAFT:
        opening = {
            "state": Round.State.OPEN,
            "opened": timezone.now(),
            "shuffled": order_of(round) == "mixed",
        }
    unchanged = Round.objects.filter(
        pk=round.pk,
        state=round.state,
        items_seen=seen,
        unit_count=round.unit_count,
        version=round.version,
        building=False,
    )
    job = None
    with transaction.atomic():
        if unchanged.update(items_seen=stop, building=True, **opening):
            job = start_job(
                "build_units",
                round.study,
                round,
                first_unit=round.unit_count,
                start=start,
                stop=stop,
                **drawing,
            )
    if job and size <= BUILT_AT_ONCE and not (drawing and stop > DRAWN_AT_ONCE):
        run_job(job.pk, build_units)
    round.refresh_from_db()
    if round.state == Round.State.DRAFT:
        raise Conflict("The round was edited in the same moment. Try again.")
    return job


def _builder(round: Round) -> Job | None:
    """The job that builds the round's units. If it gave up, a new one carries on."""
    job = round.jobs.filter(task="build_units").first() if round.building else None
    if job and job.state == Job.State.FAILED:
        return start_job(job.task, round.study, round, **job.arguments)
    return job


def _move(round: Round, sources: Sequence[Round.State], state: Round.State, **stamps: Any) -> None:
    Round.objects.filter(pk=round.pk, state__in=sources).update(state=state, **stamps)
    round.refresh_from_db()
    if round.state != state:
        raise Conflict(f"A round that is {round.state} cannot be {state}.")
