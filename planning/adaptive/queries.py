"""An adaptive round's method and state, as its page, the API, reports and releases give them."""

from dataclasses import replace
from itertools import compress
from typing import NamedTuple

from agreement.analysis.answers import Answers
from agreement.models import Waves
from agreement.stats.results import AdaptiveDesign
from studies.assignment.budgets import budget_of, is_adaptive, step_places
from studies.models import Round
from studies.rounds.progress import measure_progress


class AdaptiveState(AdaptiveDesign):
    spent: int
    """Judgments that count."""


def design_of(round: Round) -> AdaptiveDesign | None:
    """None for a round that is not adaptive, or has not opened."""
    if not round.opened or round.imported or not is_adaptive(round.spec):
        return None
    budget, waves = budget_of(round), Waves.objects.filter(round=round).first()
    traits, count = round.kind.shape.traits, waves.count if waves else 0
    design = AdaptiveDesign(method=str(traits.adaptive_method), waves=count, seed=round.seed, budget=None)
    if budget is None:
        return design | {"budget": round.unit_count * sum(step_places(round.spec).values())}
    design |= {
        "budget": budget.total and budget.total * budget.step,
        "minimum": budget.least * budget.step,
        "maximum": budget.most * budget.step,
    }
    design["confidence" if traits.settled_by == "confidence" else "precision"] = budget.threshold
    ended = round.units.filter(dropped__isnull=False).values_list("position", flat=True)
    return design | {
        "items": round.unit_count - round.units_removed,
        "full_depth": len(budget.full.difference(ended if round.units_removed else ())),
        "settled": (waves and waves.settled) or 0,
    }


def item_keys(round: Round) -> list[str]:
    """By position, in a round whose units are single items. Removed ones keep their positions."""
    units = round.units.filter(position__gte=0).order_by("position")
    return [[*shown, *(dropped or ())][0] for shown, dropped in units.values_list("items", "dropped")]


def at_full_depth(round: Round, answers: Answers) -> Answers:
    """The answers on the random sample of items that are never stopped early."""
    budget, keys = budget_of(round), item_keys(round)
    full = {keys[position] for position in budget.full} if budget else set(keys)
    keep = [item in full for item in answers.items]
    return replace(
        answers,
        items=list(compress(answers.items, keep)),
        annotators=list(compress(answers.annotators, keep)),
        values={key: list(compress(column, keep)) for key, column in answers.values.items()},
        order=answers.order and list(compress(answers.order, keep)),
    )


class Planned(NamedTuple):
    changed: bool
    whole: bool = True
    """False if claims got in the way, so that the wave should be planned once more."""
    settled: int | None = None


def state_of(round: Round) -> AdaptiveState | None:
    design = design_of(round)
    return {**design, "spent": measure_progress([round])[round.pk].answered} if design else None
