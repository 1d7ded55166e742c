"""An adaptive round's method and state, as its page, the API, reports and releases give them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress
from typing import Any

from agreement.analysis.answers import Answers
from agreement.display.words import counted
from agreement.models import Waves
from studies.assignment.budgets import budget_of, is_adaptive, step_places
from studies.kinds import Shape
from studies.models import Round

Json = dict[str, Any]
METHODS = {Shape.CHOICES: "best_worst", Shape.LABELS: "labels", Shape.VOTES: "agreement"}


def design_of(round: Round) -> Json | None:
    """None for a round that is not adaptive, or has not opened."""
    if not round.opened or round.imported or not is_adaptive(round.spec):
        return None
    depths, waves = budget_of(round), Waves.objects.filter(round=round).first()
    method = METHODS[round.kind.shape]
    design: Json = {"method": method, "waves": waves.count if waves else 0, "seed": round.seed}
    if depths is None:
        return design | {"budget": round.unit_count * sum(step_places(round.spec).values())}
    return design | {
        "budget": depths.budget and depths.budget * depths.step,
        "minimum": depths.least * depths.step,
        "maximum": depths.most * depths.step,
        "confidence" if method == "labels" else "precision": depths.threshold,
        "items": round.unit_count - round.units_removed,
        "full_depth": len(depths.full) - len(depths.full.intersection(_ended(round))),
        "settled": (waves and waves.settled) or 0,
    }


def _ended(round: Round) -> list[int]:
    ended = round.units.filter(dropped__isnull=False).values_list("position", flat=True)
    return list(ended) if round.units_removed else []


def item_keys(round: Round) -> list[str]:
    """By position, in a round whose units are single items. Removed ones keep their positions."""
    units = round.units.filter(position__gte=0).order_by("position")
    return [[*shown, *(dropped or ())][0] for shown, dropped in units.values_list("items", "dropped")]


def at_full_depth(round: Round, answers: Answers) -> Answers:
    """The answers on the random sample of items that are never stopped early."""
    depths, keys = budget_of(round), item_keys(round)
    full = {keys[position] for position in depths.full} if depths else set(keys)
    keep = [item in full for item in answers.items]
    return replace(
        answers,
        items=list(compress(answers.items, keep)),
        annotators=list(compress(answers.annotators, keep)),
        values={key: list(compress(column, keep)) for key, column in answers.values.items()},
        order=answers.order and list(compress(answers.order, keep)),
    )


def describe(design: Json) -> Iterator[str]:
    """The sentences for a methods section."""
    waves = counted(design["waves"], "wave")
    if design["method"] == "best_worst":
        yield (
            f"The design was adaptive, with a budget of {counted(design['budget'], 'judgment')}: after a balanced "
            f"start, tuples were built in {waves} from the model’s scores, so that close and uncertain items met."
        )
        return
    if design["method"] == "labels":
        rule = f"its majority label had a Dawid–Skene score of {design['confidence']:g} or could not be overturned"
    else:
        rule = f"the 95% interval of the share who agreed was within ±{design['precision']:g}"
    budget = f", within a budget of {counted(design['budget'], 'judgment')}" if design["budget"] else ""
    yield (
        f"Judgments were allotted adaptively in {waves}{budget}: an item got {design['minimum']:,} to "
        f"{design['maximum']:,}, and no more once {rule}, which held for {design['settled']:,} of "
        f"{counted(design['items'], 'item')}."
    )
    yield (
        f"A random sample of {counted(design['full_depth'], 'item')} was given the maximum regardless, and "
        "coefficients of agreement rest on that sample alone."
    )
