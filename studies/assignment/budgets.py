"""Adaptive rounds: what they start with, and which set-ups cannot work.

Such a round holds its whole budget from the moment it opens, as places and as reserve. A worker only moves
them, so there is always work to claim, and never more than the budget pays for.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, gcd
from random import Random

from studies.assignment.pools import Pool, places_by_stratum
from studies.errors import Refusal
from studies.kinds import ShownItem, kinds
from studies.models import Round
from studies.schema.study import RoundDocument

THRESHOLDS = {"confidence": 0.98, "precision": 0.1}
Z_SQUARED = 3.841


def replans_units(spec: RoundDocument) -> bool:
    return kinds()[spec.kind].adapts(spec.settings)


def is_adaptive(spec: RoundDocument) -> bool:
    return spec.adaptive is not None or replans_units(spec)


def step_places(spec: RoundDocument) -> dict[str, int]:
    """By pool: the fewest places that keep the quota's proportions. A unit grows by whole steps of these."""
    counts = places_by_stratum(spec)
    common = gcd(*counts.values())
    return {str(Pool(stratum=stratum)): count // common for stratum, count in counts.items()}


@dataclass(frozen=True)
class Budget:
    """How many judgments the units of a round with `adaptive` may get, in steps of `step` judgments."""

    step: int
    least: int
    most: int
    total: int | None
    full: frozenset[int]
    """The positions of the units that go to the maximum whatever people say."""
    threshold: float
    """The confidence of a settled label, or the precision of a settled share."""

    def floor(self, position: int) -> int:
        return self.most if position in self.full else self.least

    def start(self, units: int) -> list[tuple[int, int]]:
        """For each unit, the steps that are open at first, and those in reserve."""
        floors = [self.floor(position) for position in range(units)]
        left = units * self.most if self.total is None else self.total - sum(floors)
        each, more = divmod(left, max(units - len(self.full), 1))
        extra = set([position for position in range(units) if position not in self.full][:more])
        return [(floor, min(self.most - floor, each + (at in extra))) for at, floor in enumerate(floors)]


def budget_of(round: Round, units: int | None = None) -> Budget | None:
    spec, traits, units = round.spec, round.kind.shape.traits, round.unit_count if units is None else units
    if (rule := spec.adaptive) is None or traits.settled_by is None:
        return None
    step = sum(step_places(spec).values())
    full = Random(f"{round.seed}|full depth").sample(range(units), ceil(units * rule.full_depth - 1e-9))
    return Budget(
        step,
        ceil((rule.minimum or traits.adaptive_minimum) / step),
        spec.judgments_per_unit // step,
        rule.budget and rule.budget // step,
        frozenset(full),
        getattr(rule, traits.settled_by) or THRESHOLDS[traits.settled_by],
    )


def check_adaptive(round: Round, items: Sequence[ShownItem]) -> None:
    spec = round.spec
    if not is_adaptive(spec):
        return
    rivals = [
        ("conditions", "Experimental conditions", spec.conditions),
        ("lists", "Fixed lists", spec.lists > 1),
        ("overlap", "Share judged by several people", spec.overlap < 1),
        ("active_learning", "Active learning", spec.active_learning),
    ]
    for field, name, used in rivals:
        if used:
            message = f"An adaptive round decides who is asked what, so it cannot go with “{name}”."
            raise Refusal.at(field, message)
    if spec.adaptive:
        _check_budget(round, len(items))
    elif spec.order in ("random", "mixed"):
        message = "An adaptive design hands out its screens wave by wave, so their order cannot be random."
        raise Refusal.at("order", message)
    else:
        round.kind.check_budget(spec.settings, items, sum(step_places(spec).values()))


def _check_budget(round: Round, units: int) -> None:
    rule, depths = round.spec.adaptive, budget_of(round, units)
    right = str(round.kind.shape.traits.settled_by)
    main = round.variables[0]
    if rule is None or depths is None or main.shape != round.kind.shape or main.level != "nominal":
        raise Refusal.at(
            "adaptive",
            "“Stop asking about settled items” needs a round whose first question has unordered labels, or is "
            "agree or disagree. For best–worst scaling, set its “Design” to “Adaptive”.",
        )
    if wrong := next((key for key in THRESHOLDS if key != right and getattr(rule, key) is not None), None):
        message = f"This kind of round is settled by “{right.capitalize()}”, not by “{wrong.capitalize()}”."
        raise Refusal.at(f"adaptive.{wrong}", message)
    least, most = depths.least * depths.step, depths.most * depths.step
    if least >= most:
        steps = f" (the quota's proportions take {depths.step} at a time)" if depths.step > 1 else ""
        raise Refusal.at(
            "adaptive.minimum",
            f"Every item gets at least {least} judgments{steps}, and “People per screen” allows {most} at most. "
            "Raise that, or lower “Fewest judgments per item”.",
        )
    if right == "precision" and Z_SQUARED / 2 / (most + Z_SQUARED) > depths.threshold:
        needed = ceil(Z_SQUARED / 4 / depths.threshold**2 - Z_SQUARED)
        raise Refusal.at(
            "adaptive.precision",
            f"With {most} people per screen, no assertion can reach a precision of {depths.threshold:g}. "
            f"One that splits people evenly takes {needed:,}.",
        )
    start = sum(map(depths.floor, range(units))) * depths.step
    if rule.budget and rule.budget < start:
        raise Refusal.at(
            "adaptive.budget",
            f"The budget is {rule.budget:,} judgments, but the minimum for {units:,} items, with "
            f"{len(depths.full):,} of them at full depth, already takes {start:,}.",
        )
