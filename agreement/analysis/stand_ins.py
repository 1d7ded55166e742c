"""Setting a model's answers beside people's."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from agreement.analysis.answers import Answers


def compare_with_people(people: Answers, model: Answers, seed: int) -> list[dict[str, Any]]:
    """A row for each question and measure, with the figures `people`, `model` and `difference`."""
    from agreement.stats.reliability.stand_ins import stand_in_agreement

    rows = []
    for (question, *theirs), (_, *own) in zip(people.columns(), model.columns(), strict=True):
        single = {unit: given[0] for unit, given in _grouped(*own).items()}
        measures = stand_in_agreement(_grouped(*theirs), single, question.level, question.values, seed)
        if question.shape.traits.compares_items:
            # What is picked differs from tuple to tuple, so there is no one distribution to take chance from.
            del measures["krippendorff_alpha"]
        elif not question.values:
            del measures["percent_agreement"]
        rows += [{"question": question.key, "measure": name, **found} for name, found in measures.items()]
    return rows


def _grouped(units: Sequence[str], values: Sequence[str]) -> dict[str, list[str]]:
    given = defaultdict(list)
    for unit, value in zip(units, values, strict=True):
        if value:
            given[unit].append(value)
    return given
