"""A wave of an adaptive best–worst round: the next tuples that nobody has seen give way to better ones."""

import numpy as np
from django.db.models import Exists, OuterRef

from agreement.reports.rounds import read_answers
from agreement.stats.adaptive.waves import next_tuples
from agreement.stats.bws.choices import encode_choices
from agreement.stats.bws.maxdiff import PRIOR_SD
from agreement.stats.bws.weighted import weighted_scores
from planning.adaptive.queries import Planned
from studies.assignment.budgets import step_places
from studies.assignment.replanning import replace_units
from studies.items.selection import round_items
from studies.models import Assignment, Round
from studies.rounds.units import known_units

AHEAD = 1000
"""A wave plans at least this many tuples, which last a fast crowd until the next."""


def plan_tuples(round: Round) -> Planned:
    answers = read_answers(round)
    items = answers.left_out.others(round_items(round))
    keys, steps = [item["id"] for item in items], step_places(round.spec)
    # The balanced start: one tuple per item, or a quarter of a smaller budget.
    if len({frozenset(shown) for shown in answers.tuples}) < min(len(keys), round.unit_count // 4):
        return Planned(changed=False)
    choices = encode_choices(answers.tuples, answers.best, answers.worst, answers.annotators, None, keys)
    found, code = weighted_scores(choices, prior_sd=PRIOR_SD), {key: at for at, key in enumerate(keys)}

    handed = Assignment.objects.filter(unit=OuterRef("pk"))
    units = list(
        round.work_units.order_by("position").values_list(
            "id", "items", Exists(handed), Exists(handed.filter(state=Assignment.State.LEASED))
        )
    )
    # People search on from their last claim, so what they have passed over comes last.
    front = max((at for at, (_, _, seen, _) in enumerate(units) if seen), default=0)
    unseen = [unit for unit, _, seen, _ in units[front:] + units[:front] if not seen]
    pending = [code[key] for _, shown, _, leased in units if leased for key in shown if key in code]
    taken = [*(shown for _, shown, _, _ in units), *known_units(round)]
    size = max((len(shown) for _, shown, _, _ in units), default=0)
    compared = round.kind.compared(round.spec.settings, items).values()
    # Leaving items out may have left too few for a tuple.
    sets = [np.array([code[key] for key in ids]) for ids in compared if len(ids) >= size]
    if not (sets and units):
        return Planned(changed=False)
    tuples = next_tuples(
        found,
        sets,
        size,
        min(len(unseen), max(AHEAD, len(units) // 8)),
        {frozenset(code.get(key, -1) for key in shown) for shown in taken},
        np.bincount(np.array(pending, dtype=int), minlength=len(keys)),
        round.seed << 32 | len(choices),
    )
    planned = [(unit, [keys[at] for at in row]) for unit, row in zip(unseen, tuples, strict=False)]
    return Planned(changed=replace_units(round, planned, len(steps)) > 0)
