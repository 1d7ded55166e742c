"""A wave of a round with `adaptive`: settled items give up their places, and doubtful ones get them."""

from typing import NamedTuple

import numpy as np

from agreement.analysis.answers import Answers
from agreement.reports.rounds import read_answers
from agreement.stats import Question
from agreement.stats.adaptive.waves import allot, half_widths, label_confidence, leads, votes_wanted
from agreement.stats.arrays import Array
from agreement.stats.judgments import encode_judgments
from agreement.stats.opinions.report import AGREE, DISAGREE, encode_opinions
from planning.adaptive.queries import Planned
from studies.assignment.budgets import Budget, step_places
from studies.assignment.replanning import UnitPlaces, move_places
from studies.items.removed import removed_from
from studies.models import Round

PACE = 0.2
"""The share of the budget's rest that one wave opens. Later waves know better where it is needed."""
BELOW_A_TIE = 0.99
"""The doubt about an item whose answers may yet tie. A tie has 1: it leaves the item without a label."""


class ItemStates(NamedTuple):
    """Per item. `wanted` counts the judgments to ask for at once, should it not be settled."""

    judgments: Array
    settled: Array
    doubt: Array
    wanted: Array
    owed: Array
    """Whether what is ordered or wanted may end in a tie, which takes one more to break."""


def plan_budget(round: Round, budget: Budget) -> Planned:
    answers, steps = read_answers(round, blind=False), step_places(round.spec)
    units = list(round.work_units.order_by("position").values_list("id", "items", "position"))
    index = {unit: at for at, (unit, _, _) in enumerate(units)}
    if not units:
        return Planned(changed=False, settled=0)
    # What was spent on removed items is spent.
    left = budget.total and max(budget.total - removed_from(round).answers // budget.step, 0)
    # In steps: those of which a place is taken, those that are open, and those held with the reserve.
    begun, opened, held = now = np.zeros((3, len(units)), dtype=int)
    for unit, pool, taken, places, reserve in round.quotas.values_list(
        "unit", "pool", "taken", "places", "reserve"
    ).iterator(5000):
        for row, count in zip(now, (taken, places, places + reserve), strict=True):
            row[index[unit]] = max(row[index[unit]], -(-count // steps[pool]))

    floor = np.maximum(begun, [budget.floor(position) for *_, position in units])
    states = item_states(answers, [keys[0] for _, keys, _ in units], budget, floor * budget.step)
    opening, most = allot(
        floor,
        np.where(states.settled, floor, np.maximum(floor, budget.most)),
        -(-states.wanted // budget.step),
        states.owed,
        states.doubt,
        left,
        PACE * (states.settled | (states.judgments >= budget.least * budget.step)).mean(),
    )
    others, growing = list[UnitPlaces](), list[UnitPlaces]()
    for at in np.argsort(-states.doubt, kind="stable").tolist():
        if (opening[at], most[at]) != (opened[at], held[at]):
            (growing if most[at] > held[at] else others).append(
                UnitPlaces(units[at][0], int(opening[at]), int(most[at]))
            )
    whole = move_places(round, others, growing, steps, left)
    return Planned(bool(others or growing), whole, int(states.settled.sum()))


def item_states(answers: Answers, keys: list[str], budget: Budget, ordered: Array | int = 0) -> ItemStates:
    """`ordered` counts, per item, the judgments that are in or will come anyway."""
    main, most = answers.variables[0], budget.most * budget.step
    if answers.shape.traits.settled_by == "precision":
        counts = encode_opinions(*answers.votes(), None, keys).votes().toarray().astype(int)
        judgments, agree, votes = counts.sum(axis=1), counts[:, AGREE], counts[:, AGREE] + counts[:, DISAGREE]
        pending = np.maximum(ordered - judgments, 0)
        sure, doubt = half_widths(agree, votes) <= budget.threshold, half_widths(agree, votes, pending)
        wanted = votes_wanted(doubt, votes + pending, ~sure & (judgments + pending < most), budget.threshold)
        owed = np.zeros_like(sure)
    else:
        question = Question(labels=main.values)
        table = encode_judgments(
            answers.items, answers.annotators, answers.values[main.key], question, None, keys
        )
        judgments, confidence = np.bincount(table.item, minlength=len(keys)), label_confidence(table)
        lead, pending = leads(table), np.maximum(ordered - judgments, 0)
        sure = (confidence >= budget.threshold) | (lead > most - judgments)
        # One at a time: whether another is needed depends on the answer that is on its way.
        wanted = (pending == 0).astype(int)
        owed = (lead <= pending + wanted) & ((lead + pending + wanted) % 2 == 0)
        doubt = np.where(pending > 0, owed * BELOW_A_TIE, 1 - confidence)
    # An item that is left out has no answers here, and is not worth any.
    gone = np.array([key in answers.left_out.ids for key in keys], dtype=bool)
    settled = (sure & (judgments >= budget.least * budget.step)) | gone
    return ItemStates(judgments, settled, doubt * ~gone, wanted * ~gone, owed & ~gone)
