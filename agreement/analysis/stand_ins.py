"""Setting a model's answers beside people's, by their shape."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from agreement.analysis.answers import Answers
from studies.kinds import Shape, Variable


def compare_with_people(people: Answers, model: Answers, seed: int) -> list[dict[str, Any]]:
    """A row for each question and measure, with the figures `people`, `model` and `difference`."""
    from agreement.stats.reliability.stand_ins import stand_in_agreement

    rows = []
    for (question, theirs), (_, own) in zip(_by_unit(people), _by_unit(model), strict=True):
        single = {unit: given[0] for unit, given in own.items()}
        measures = stand_in_agreement(theirs, single, question.level, question.values, seed)
        if question.shape == Shape.CHOICES:
            # What is picked differs from tuple to tuple, so there is no one distribution to take chance from.
            del measures["krippendorff_alpha"]
        elif not question.values:
            del measures["percent_agreement"]
        rows += [{"question": question.key, "measure": name, **found} for name, found in measures.items()]
    return rows


def _by_unit(answers: Answers) -> Iterator[tuple[Variable, dict[str, list[str]]]]:
    if answers.shape == Shape.CHOICES:
        tuples = [sorted(shown) for shown in answers.tuples]
        for end, picks in (("best", answers.best), ("worst", answers.worst)):
            places = [str(shown.index(pick)) for shown, pick in zip(tuples, picks, strict=True)]
            yield Variable(end, Shape.CHOICES), _grouped([json.dumps(shown) for shown in tuples], places)
    else:
        for variable in answers.asked(Shape.LABELS):
            yield variable, _grouped(answers.items, answers.values[variable.key])


def _grouped(units: Sequence[str], values: Sequence[str]) -> dict[str, list[str]]:
    given = defaultdict(list)
    for unit, value in zip(units, values, strict=True):
        if value:
            given[unit].append(value)
    return given
