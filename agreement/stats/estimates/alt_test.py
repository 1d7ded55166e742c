"""The alternative annotator test (Calderon, Reichart and Dror 2025)."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import special

from agreement.stats.errors import DataError
from agreement.stats.estimates.outcomes import Outcomes
from agreement.stats.estimates.results import AltTest
from agreement.stats.judgments import CodedJudgments, Column, Question, Values, encode_judgments

EPSILON = 0.1
FEWEST_ITEMS = 30
FALSE_DISCOVERIES = 0.05
TOO_FEW = f"Nobody has answered {FEWEST_ITEMS} items that the model and another person answered too."


def alternative_annotator_test(
    items: Column,
    annotators: Column,
    values: Values,
    predictions: Mapping[str, Any],
    question: Question | None = None,
    epsilon: float = EPSILON,
) -> AltTest:
    """Whether a model agrees with the other people about as well as each person does, and so could replace one.

    `predictions` has the model's label or score by item. `epsilon` is the share of items that the model may
    lose for being cheaper: 0.1 against crowd workers, 0.15 against skilled coders, 0.2 against experts.

    >>> said = {str(n): "no" if n % 2 else "yes" for n in range(40)}
    >>> people = ["ann"] * 40 + ["bo"] * 40
    >>> alternative_annotator_test([*said] * 2, people, [*said.values()] * 2, said)["passed"]
    True
    """
    if not 0 <= epsilon < 1:
        raise DataError(f"Epsilon must be at least 0 and below 1, not {epsilon}.")
    table = encode_judgments(items, annotators, values, question)
    if table.anonymous:
        return no_alt_test("The judgments do not say who gave them.", epsilon)
    person, model, used = _scores(table, predictions)
    wins, loses = model >= person - 1e-9, person >= model - 1e-9
    who = table.annotator[used]
    n = np.bincount(who, minlength=1)
    if not (compared := n >= FEWEST_ITEMS).any():
        return no_alt_test(TOO_FEW, epsilon)
    behind = loses.astype(float) - wins
    mean, squares, advantage = (
        np.bincount(who, one)[compared] / n[compared] for one in (behind, behind**2, wins)
    )
    error = np.sqrt(np.maximum(squares - mean**2, 1e-24) / (n[compared] - 1))
    p = np.sort(special.stdtr(n[compared] - 1, (mean - epsilon) / error))
    # Benjamini and Yekutieli's correction, which allows for the people having the same items.
    ranks = np.arange(1, len(p) + 1)
    rejected = ranks[p <= FALSE_DISCOVERIES * ranks / len(p) / (1 / ranks).sum()].max(initial=0)
    return {
        "winning_rate": float(rejected / len(p)),
        "advantage_probability": float(advantage.mean()),
        "passed": bool(2 * rejected >= len(p)),
        "epsilon": epsilon,
        "annotators": len(p),
        "items": len(np.unique(table.item[used][compared[who]])),
        "undefined": None,
    }


def no_alt_test(reason: str, epsilon: float) -> AltTest:
    return {
        "winning_rate": None,
        "advantage_probability": None,
        "passed": None,
        "epsilon": epsilon,
        "annotators": 0,
        "items": 0,
        "undefined": reason,
    }


def _scores(table: CodedJudgments, predictions: Mapping[str, Any]) -> tuple[Any, Any, Any]:
    """For each answer that can be used, how well it and the model's match the item's other answers; and which."""
    outcomes = Outcomes(table.labels, None if table.points is None else table.points.tolist())
    said = [None if (one := predictions.get(item)) == "" or one != one else one for item in table.items]
    size = np.bincount(table.item, minlength=len(table.items))
    if table.points is None:
        # A label that nobody gave is still the model's answer, and matches none.
        places = [None if one is None else outcomes.place_of(one) for one in said]
        theirs = np.array([-1 if place is None else place for place in places], dtype=int)[table.item]
        answered = np.array([one is not None for one in said], dtype=bool)
        same = table.value == theirs
        cells = table.item * len(table.labels) + table.value
        _, cell, alike = np.unique(cells, return_inverse=True, return_counts=True)
        person, model = alike[cell] - 1, np.bincount(table.item, same, len(size))[table.item] - same
    else:
        scores, own = np.array(list(map(outcomes.understood, said)), dtype=float), table.points[table.value]
        answered = ~np.isnan(scores)
        others = (np.bincount(table.item, own, len(size))[table.item] - own) / np.maximum(
            size[table.item] - 1, 1
        )
        # Whoever is nearer to the others' mean has the smaller root mean squared difference from them.
        person, model = -np.abs(own - others), -np.abs(scores[table.item] - others)
    used = (answered & (size > 1))[table.item]
    return person[used], model[used], used
