"""A wave of a round with `adaptive`: settled items give up their places, and doubtful ones get them."""

from typing import NamedTuple

import numpy as np

from agreement.adaptive.waves import Planned
from agreement.analysis.answers import Answers
from agreement.reports.rounds import read_answers
from agreement.stats import Question
from agreement.stats.adaptive.waves import allot, half_widths, label_confidence, leads, votes_wanted
from agreement.stats.figures import Array
from agreement.stats.judgments import encode_judgments
from agreement.stats.opinions.report import AGREE, DISAGREE, encode_opinions
from studies.assignment.budgets import Budget, step_places
from studies.assignment.replanning import Depth, move_places
from studies.kinds import Shape
from studies.models import Round
from studies.removal.queries import removed_from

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


def plan_depths(round: Round, depths: Budget) -> Planned:
    answers, steps = read_answers(round), step_places(round.spec)
    units = list(round.work_units.order_by("position").values_list("id", "items", "position"))
    index = {unit: at for at, (unit, _, _) in enumerate(units)}
    if not units:
        return Planned(changed=False, settled=0)
    # What was spent on removed items is spent.
    budget = depths.budget and max(depths.budget - removed_from(round).answers // depths.step, 0)
    # In steps: those of which a place is taken, those that are open, and those held with the reserve.
    begun, opened, held = now = np.zeros((3, len(units)), dtype=int)
    for unit, pool, taken, places, reserve in round.quotas.values_list(
        "unit", "pool", "taken", "places", "reserve"
    ).iterator(5000):
        for row, count in zip(now, (taken, places, places + reserve), strict=True):
            row[index[unit]] = max(row[index[unit]], -(-count // steps[pool]))

    floor = np.maximum(begun, [depths.floor(position) for *_, position in units])
    standing = standing_of(answers, [keys[0] for _, keys, _ in units], depths, floor * depths.step)
    opening, most = allot(
        floor,
        np.where(standing.settled, floor, np.maximum(floor, depths.most)),
        -(-standing.wanted // depths.step),
        standing.owed,
        standing.doubt,
        budget,
        PACE * (standing.settled | (standing.judgments >= depths.least * depths.step)).mean(),
    )
    others, growing = list[Depth](), list[Depth]()
    for at in np.argsort(-standing.doubt, kind="stable").tolist():
        if (opening[at], most[at]) != (opened[at], held[at]):
            (growing if most[at] > held[at] else others).append(
                Depth(units[at][0], int(opening[at]), int(most[at]))
            )
    whole = move_places(round, others, growing, steps, budget)
    return Planned(bool(others or growing), whole, int(standing.settled.sum()))


def standing_of(answers: Answers, keys: list[str], depths: Budget, ordered: Array | int = 0) -> ItemStates:
    """`ordered` counts, per item, the judgments that are in or will come anyway."""
    main, most = answers.variables[0], depths.most * depths.step
    if answers.shape == Shape.VOTES:
        counts = encode_opinions(*answers.votes(), None, keys).votes().toarray().astype(int)
        judgments, agree, votes = counts.sum(axis=1), counts[:, AGREE], counts[:, AGREE] + counts[:, DISAGREE]
        pending = np.maximum(ordered - judgments, 0)
        sure, doubt = half_widths(agree, votes) <= depths.threshold, half_widths(agree, votes, pending)
        wanted = votes_wanted(doubt, votes + pending, ~sure & (judgments + pending < most), depths.threshold)
        owed = np.zeros_like(sure)
    else:
        question = Question(labels=main.values)
        table = encode_judgments(
            answers.items, answers.annotators, answers.values[main.key], question, None, keys
        )
        judgments, confidence = np.bincount(table.item, minlength=len(keys)), label_confidence(table)
        lead, pending = leads(table), np.maximum(ordered - judgments, 0)
        sure = (confidence >= depths.threshold) | (lead > most - judgments)
        # One at a time: whether another is needed depends on the answer that is on its way.
        wanted = (pending == 0).astype(int)
        owed = (lead <= pending + wanted) & ((lead + pending + wanted) % 2 == 0)
        doubt = np.where(pending > 0, owed * BELOW_A_TIE, 1 - confidence)
    # An item that is left out has no answers here, and is not worth any.
    gone = np.array([key in answers.left_out.ids for key in keys], dtype=bool)
    settled = (sure & (judgments >= depths.least * depths.step)) | gone
    return ItemStates(judgments, settled, doubt * ~gone, wanted * ~gone, owed & ~gone)
