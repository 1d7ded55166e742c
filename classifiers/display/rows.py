"""The rows that an evaluation's page and its plain text have in common: a name, and then figures."""

from collections.abc import Iterator
from typing import Any

from agreement.stats.results import Measures
from classifiers.estimators.evaluation.verdict import MEASURES
from classifiers.estimators.results import Evaluation


def side_by_side(*sides: Measures) -> list[list[Any]]:
    return [[MEASURES[name], *(side[name] for side in sides)] for name in sides[0]]


def by_parts(result: Evaluation) -> Iterator[tuple[str, str, str, list[list[Any]]]]:
    """For each way of dividing the examples: its key, its title, its measure, and scores beside the baseline's."""
    for name, title, parts, key in [
        ("targets", "Target", result["targets"], result["headline"]),
        ("groups", "Held-out group", result["groups"], result["headline"]),
        ("specific", "Specific target", result["specific"], "macro_f1"),
    ]:
        rows = [[part, own["measures"][key], own["baseline"][key]] for part, own in parts.items()]
        yield name, title, MEASURES[key], rows
