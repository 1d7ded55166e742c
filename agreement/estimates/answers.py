"""What people said of a round's items on one question, as the statistics take it."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from itertools import compress, groupby
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Min

from agreement.stats.arrays import Array, divide
from agreement.stats.estimates.alt_test import alternative_annotator_test
from agreement.stats.estimates.outcomes import Outcomes, as_number
from agreement.stats.estimates.results import AltTest
from agreement.stats.judgments import Question
from studies.errors import Conflict
from studies.kinds import Variable
from studies.models import Answer, Round
from studies.observations import observations


class GivenAnswer(NamedTuple):
    assignment: int
    annotator: str
    value: Any
    """None if the question was hidden or left open."""
    version: int
    first_version: int
    """The codebook's when this person first answered the item."""


def answers_by_item(round: Round, variable: Variable, blind: bool = False) -> dict[str, list[GivenAnswer]]:
    """Without the answers that an item got only because its first ones disagreed: they would tilt its shares."""
    firsts, given = _first_versions(round), []
    for (item, assignment), group in groupby(
        observations(round, blind=blind), attrgetter("item", "assignment")
    ):
        rows = list(group)
        value, version = (
            next((row.value for row in rows if row.question == variable.key), None),
            rows[0].codebook_version,
        )
        given.append(
            (
                item,
                GivenAnswer(assignment, rows[0].annotator, value, version, firsts.get(assignment, version)),
            )
        )
    asked = _having([one for _, one in given], lambda version: version >= variable.first_version)
    found = defaultdict(list)
    for item, answer in compress(given, asked):
        found[item].append(answer)
    most = _planned(round)
    return {item: sorted(answers, key=attrgetter("assignment"))[:most] for item, answers in found.items()}


def _first_versions(round: Round) -> dict[int, int]:
    if round.codebook_version == 1:
        return {}
    answers = Answer.objects.filter(assignment__enrolment__round=round).filter(skip="")
    return dict(answers.order_by().values_list("assignment").annotate(Min("codebook_version")))


def _having(answers: list[GivenAnswer], offers: Callable[[int], bool]) -> list[bool]:
    """Which answers could choose something that not every codebook offered.

    Answers are picked for recoding by what they said. So recoded ones count only if no answer is left without it.
    """
    now = [offers(one.version) for one in answers]
    return (
        now
        if all(now)
        else [has and offers(one.first_version) for has, one in zip(now, answers, strict=True)]
    )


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
    for place, label in enumerate(outcomes.shown):
        if label in variable.since or label in variable.withheld:
            rows[np.logical_not(_having(flat, partial(variable.offered, label))), place] = np.nan
    item = np.repeat(np.arange(len(answers)), list(map(len, answers)))
    sums = np.zeros((2, len(answers), rows.shape[1]))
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
