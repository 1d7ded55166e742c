"""What people said of a round's items on one question, as the statistics take it."""

import math
from collections import defaultdict
from collections.abc import Mapping
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from agreement.stats.arrays import Array, divide
from agreement.stats.estimates.alt_test import alternative_annotator_test
from agreement.stats.estimates.outcomes import Outcomes, as_number
from agreement.stats.estimates.results import AltTest
from agreement.stats.judgments import Question
from studies.errors import Conflict
from studies.kinds import Variable
from studies.models import Round
from studies.observations import observations


class GivenAnswer(NamedTuple):
    assignment: int
    annotator: str
    value: Any
    """None if the question was hidden or left open."""
    version: int


def answers_by_item(round: Round, variable: Variable, blind: bool = False) -> dict[str, list[GivenAnswer]]:
    """Without the answers that an item got only because its first ones disagreed: they would tilt its shares."""
    found = defaultdict(list)
    for (item, assignment), group in groupby(
        observations(round, blind=blind), attrgetter("item", "assignment")
    ):
        rows = list(group)
        value = next((row.value for row in rows if row.question == variable.key), None)
        if rows[0].codebook_version >= variable.first_version:
            found[item].append(GivenAnswer(assignment, rows[0].annotator, value, rows[0].codebook_version))
    most = _planned(round)
    return {item: sorted(answers, key=attrgetter("assignment"))[:most] for item, answers in found.items()}


def _planned(round: Round) -> int | None:
    spec = round.spec
    if round.imported:
        return None
    if spec.adaptive:
        return spec.adaptive.minimum or round.kind.shape.traits.adaptive_minimum
    return spec.judgments_per_unit * max(len(spec.conditions), 1)


def outcomes_of(variable: Variable, answers: Mapping[str, list[GivenAnswer]]) -> Outcomes:
    if variable.level == "nominal":
        return Outcomes(variable.values, None, variable.names_by_value, variable.shape.traits.is_set)
    if variable.values:
        points = list(map(as_number, variable.values))
        ranks = range(1, len(points) + 1)
        worded = any(map(math.isnan, points)) or (variable.level == "ordinal" and points != sorted(points))
        return Outcomes(variable.values, ranks if worded else points, variable.names_by_value)
    given = {float(one.value) for some in answers.values() for one in some if one.value is not None}
    if len(given) < 2:
        raise Conflict("People have given fewer than two different numbers, so their spread is unknown.")
    return Outcomes([], [min(given), max(given)])


def item_means(outcomes: Outcomes, variable: Variable, answers: list[list[GivenAnswer]]) -> Array:
    """A row per item. No answer gives no label and says nothing of the mean, nor does one of a label not on offer."""
    flat, shares = [one for some in answers for one in some], len(outcomes.shown)
    rows = outcomes.rows(one.value for one in flat)
    rows[:, :shares] = np.nan_to_num(rows[:, :shares])
    versions = np.array([one.version for one in flat], dtype=int)
    for version in set(versions.tolist()):
        lacking = [
            place for place, label in enumerate(outcomes.shown) if not variable.offered(label, version)
        ]
        rows[np.flatnonzero(versions == version)[:, None], lacking] = np.nan
    item, sums = (
        np.repeat(np.arange(len(answers)), list(map(len, answers))),
        np.zeros((2, len(answers), rows.shape[1])),
    )
    np.add.at(sums[0], item, np.nan_to_num(rows))
    np.add.at(sums[1], item, ~np.isnan(rows))
    return divide(sums[0], sums[1])


def alt_test_of(
    outcomes: Outcomes,
    answers: Mapping[str, list[GivenAnswer]],
    predictions: Mapping[str, Any],
    epsilon: float,
) -> AltTest:
    """Two sets of labels agree if they are the same."""

    def text(value: Any) -> str | None:
        known = outcomes.understood(value)
        if known is None or outcomes.points is not None:
            return None if known is None else repr(known)
        return f"set {[outcomes.labels.index(one) for one in known]}" if outcomes.multiple else known

    rows = [(item, one.annotator, text(one.value)) for item, some in answers.items() for one in some]
    items, annotators, values = ([row[place] for row in rows] for place in range(3))
    question = Question(level="nominal" if outcomes.points is None else "interval")
    said = {item: text(value) for item, value in predictions.items()}
    return alternative_annotator_test(items, annotators, values, said, question, epsilon)  # type: ignore[arg-type]
