"""What is found of a model against gold."""

from typing import Literal

from typing_extensions import TypedDict

from agreement.stats.results import Figure


class LabelAccuracy(TypedDict):
    """`support` counts the items whose gold has the label."""

    label: str
    support: int
    precision: Figure
    recall: Figure
    f1: Figure


class GoldByModel(TypedDict):
    """A confusion matrix. `counts` has a row for each gold label, and a last column for no answer."""

    labels: list[str]
    counts: list[list[int]]


class GoldFigures(TypedDict):
    """An item that the model left `unanswered` is an error, except in `accuracy_answered` and `absolute_error`."""

    items: int
    unanswered: int
    accuracy: Figure
    accuracy_answered: Figure
    macro_f1: Figure
    absolute_error: Figure
    labels: list[LabelAccuracy]
    confusion: GoldByModel | None


class PairedFigures(TypedDict):
    """Two models on the items that both were asked about. `difference` is the first's figure less the second's.

    `level` says how the first compares, and is `unclear` where the interval holds 0.
    """

    measure: Literal["accuracy", "absolute_error"]
    first: Figure
    second: Figure
    difference: Figure
    macro_f1_difference: Figure
    level: Literal["better", "unclear", "worse"]
