"""What has been removed, what a removal would concern, and what one did."""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import F, Q, QuerySet, TextField
from django.db.models.functions import Cast

from studies.db.batches import batches
from studies.items.importing import item_rows
from studies.models import Answer, Assignment, Round, Study, Unit

SEARCHED_BY_NAME = 20
"""The database looks for up to this many ids. For more, it is quicker to read all units."""


class Removed(NamedTuple):
    items: list[str]
    answers: int
    """The judgments that were erased with them."""
    shortened: int = 0
    """Those that count for the rest of their unit."""


def removed_from(round: Round) -> Removed:
    """The items that the round asked about until they were removed. An id that has joined it anew is not listed."""
    cut = round.units.filter(dropped__isnull=False, position__gte=0)
    keys = dict.fromkeys(
        key for dropped in cut.order_by("position").values_list("dropped", flat=True) for key in dropped or ()
    )
    if not keys:
        return Removed([], 0)
    again = {key for key, at in item_rows(round.study, keys, "key", "position") if at < round.items_seen}
    work = Assignment.objects.filter(unit__in=cut, purpose=Assignment.Purpose.WORK)
    return Removed(
        [key for key in keys if key not in again],
        work.filter(state=Assignment.State.REMOVED, revision__isnull=False).count(),
        work.filter(state=Assignment.State.ANSWERED, shown__isnull=False).count(),
    )


def answers_lost(study: Study, keys: Collection[str]) -> int:
    """How many judgments would be erased with these items."""
    lost, wanted = 0, set(keys)
    standing = Answer.objects.filter(
        assignment__state=Assignment.State.ANSWERED,
        assignment__purpose=Assignment.Purpose.WORK,
        revision=F("assignment__revision"),
    )
    for round in study.rounds.exclude(opened=None) if keys else ():
        for units in batches(units_naming(round.units.all(), wanted), 500):
            holding = [unit for unit in units if not wanted.isdisjoint(unit.items)]
            shrunk = [unit for unit in holding if goes_on(round, unit, wanted)]
            lost += standing.filter(assignment__unit__in=holding).exclude(assignment__unit__in=shrunk).count()
            values = standing.filter(assignment__unit__in=shrunk).values_list("value", flat=True)
            lost += sum(
                round.kind.without(round.spec.settings, value or {}, wanted) is None for value in values
            )
    return lost


def goes_on(round: Round, unit: Unit, removed: Collection[str]) -> bool:
    """Whether the unit can do without these items."""
    fewest = round.kind.fewest_items
    return fewest is not None and sum(key not in removed for key in unit.items) >= fewest


def has_tuples(study: Study) -> bool:
    """Whether some round has units that can go on without a removed item."""
    return any(one.kind.fewest_items is not None for one in study.rounds.exclude(opened=None))


def rounds_with_examples(study: Study, keys: Collection[str]) -> list[Round]:
    """Those that use one of these items in training, in a quiz or as a check."""
    wanted = set(keys)
    return [one for one in study.rounds.all() if any(wanted.intersection(e.items) for e in one.spec.examples)]


def units_naming(units: QuerySet[Unit], keys: Collection[str]) -> Iterator[Unit]:
    """Those of the units that show one of the study's items with these ids, be it only in their thread."""
    wanted = set(keys)
    # A hidden check's made-up id may be given to an item that is uploaded later.
    units = units.filter(own_items__isnull=True)
    if len(wanted) <= SEARCHED_BY_NAME:
        # SQLite cannot look into a JSON list, and the two databases spell its strings differently.
        spellings = Q(pk=None)
        for name in {json.dumps(key, ensure_ascii=plain) for key in wanted for plain in (True, False)}:
            spellings |= Q(listed__contains=name) | Q(above__contains=name)
        units = units.alias(listed=Cast("items", TextField()), above=Cast("thread", TextField()))
        units = units.filter(spellings)
    rows = units.order_by().values_list("pk", "items", "thread").iterator(5000)
    ids = [pk for pk, items, thread in rows if not wanted.isdisjoint([*items, *thread])]
    for some in batches(ids, 500):
        yield from Unit.objects.filter(pk__in=some)


@dataclass
class RoundRemoval:
    """What a removal did to one round."""

    round: Round
    units: list[int] = field(default_factory=list)
    """The ids of the units that held one of the items."""
    replies: list[int] = field(default_factory=list)
    """The ids of the other units that showed one in their thread."""
    assignments: list[int] = field(default_factory=list)
    """The ids of those whose answers were erased."""
    training: list[int] = field(default_factory=list)
    quiz: list[int] = field(default_factory=list)
    """The numbers, from 1, of the examples that were taken out of the round's document."""


@dataclass
class Removal:
    """Receivers of `items_removed` erase their own copies by it."""

    texts: dict[str, str]
    """By id, what the items said."""
    positions: list[int]
    rounds: list[RoundRemoval] = field(default_factory=list)
    """Only those that changed."""
