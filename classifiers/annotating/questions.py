"""The units that a model is asked about, as people see them."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import NamedTuple

from classifiers.options import MOST_UNITS, RunOptions
from studies.assignment.budgets import budget_of, replans_units
from studies.db.batches import batches
from studies.errors import Conflict, Refusal, TooLarge
from studies.items.texts import require_round_texts
from studies.kinds import ShownItem
from studies.models import Round, Unit
from studies.observations import counted_answers
from studies.screens.presenting import load_items, shown_order


class Asked(NamedTuple):
    unit: int
    items: list[ShownItem]
    thread: list[str]
    """The texts above the item, oldest first."""


def models_can_answer(round: Round) -> bool:
    return round.kind.answer_schema(round.spec.settings, []) is not None


def choose_units(round: Round, options: RunOptions) -> list[int]:
    """The ids of the units to ask about, in a seeded order, so that a cancelled run leaves a random sample."""
    if not models_can_answer(round):
        raise Refusal(f"Only people can answer a round of the kind “{round.kind.name}”.")
    if not round.opened or round.building:
        raise Conflict("The round has no units yet. Open it first; you can pause it at once.")
    require_round_texts(round, "A model")
    units = round.work_units
    if budget := budget_of(round):
        # The others stop when people happen to agree, which would flatter people.
        units = units.filter(position__in=budget.full)
    # The tuples of an adaptive design can change until somebody has them.
    if options.judged_only or replans_units(round.spec):
        units = units.filter(pk__in=counted_answers(round).values("assignment__unit"))
    if not (count := units.count()):
        raise Refusal("People have not answered any unit of this round yet.")
    if count > MOST_UNITS and not options.sample:
        raise TooLarge(f"A run takes {MOST_UNITS:,} units at most, and there are {count:,}. Draw a sample.")
    drawn = sorted(
        units.values_list("position", "pk"),
        key=lambda row: sha256(f"{options.seed}|{row[0]}".encode()).digest(),
    )
    return [unit for _, unit in drawn[: options.sample]]


def asked_units(round: Round, ids: Sequence[int]) -> Iterator[Asked]:
    """A tuple is shuffled in the same way in every run, or it would be paid for again."""
    for batch in batches(ids, 500):
        units = Unit.objects.in_bulk(batch)
        items = load_items(
            round.study_id,
            (key for one in units.values() for key in (*one.items, *one.thread)),
            round.spec.show,
        )
        for item in items.values():
            item.pop("image", None)
        for unit in (units[pk] for pk in batch if units[pk].items):
            shown = [items[key] for key in shown_order(unit.items, round.seed, unit.position)]
            yield Asked(unit.pk, shown, [items[key]["text"] for key in unit.thread])
