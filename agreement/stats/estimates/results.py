"""The types of a corpus's estimates. The API's schema is made from them, so their docstrings are public."""

from typing_extensions import TypedDict

from agreement.stats.results import Figure


class Estimated(TypedDict):
    """A share or a mean: corrected by the sample, from the sample alone, and as the model has it."""

    estimate: Figure
    people_alone: Figure
    model_alone: Figure
    worth: float | None
    """How many times as many human labels the interval would take without the model."""


class GroupEstimates(TypedDict):
    """Of `items` items, of which people labelled `sampled`. Only a scale has a `mean`."""

    items: int
    sampled: int
    shares: dict[str, Estimated]
    mean: Estimated | None


class GroupDifference(TypedDict):
    """The second group's share of `label` less the first's, or their means' if `label` is null.

    It is `clear` if it holds after a correction for all of the differences, so that the chance of any false
    claim among them is 5% at most.
    """

    first: str
    second: str
    label: str | None
    estimate: Figure
    people_alone: Figure
    model_alone: Figure
    clear: bool


class AltTest(TypedDict):
    """Whether the model could replace one of the people. `annotators` counts those who were compared."""

    winning_rate: float | None
    advantage_probability: float | None
    passed: bool | None
    epsilon: float
    annotators: int
    items: int
    undefined: str | None


class CorpusEstimates(GroupEstimates):
    """`predicted` items have a label from the model. Unless `model_used`, the estimates are people's alone."""

    judgments: int
    predicted: int
    model_used: bool
    groups: dict[str, GroupEstimates]
    differences: list[GroupDifference]
    alt_test: AltTest
    warnings: list[str]
