"""The types of an evaluation (format 1). Their values are plain dicts, ready for JSON.

The API's schema is made from these classes, so their docstrings are public.
"""

from dataclasses import dataclass
from typing import Any, Literal, NotRequired

# Before Python 3.12, pydantic cannot read the standard library's.
from typing_extensions import TypedDict

from agreement.stats.results import Figure, Measures

Level = Literal["better", "unclear", "worse"]
Trend = Literal["rising", "flat", "unclear"]


class EvaluationVerdict(TypedDict):
    level: Level
    title: str
    text: str


class Baseline(TypedDict):
    model: str
    measures: Measures


class GuessingTest(TypedDict):
    """The permutation test of the model's answers. `p` is null in an evaluation that is older than the test."""

    p: float | None
    ruled_out: bool


class ConfusionMatrix(TypedDict):
    """A row per true label, a column per predicted one."""

    labels: list[str]
    counts: list[list[int]]


PartScores = dict[Literal["measures", "baseline"], Measures]


class HeldOutScores(TypedDict):
    headline: str
    """The name of the leading measure."""
    measures: Measures
    baseline: Baseline
    gain: Measures
    """The paired differences from the baseline."""
    guessing: GuessingTest
    labels: dict[str, Measures]
    confusion: ConfusionMatrix | None
    calibration: list[dict[str, float]]
    targets: dict[str, PartScores]
    groups: dict[str, PartScores]


class Ablation(TypedDict):
    without: str
    score: Figure
    change: Figure
    p: float | None
    matters: bool


class CurvePoint(TypedDict):
    examples: int
    score: Figure
    accuracy: NotRequired[Figure]


class LearningCurve(TypedDict):
    points: list[CurvePoint]
    gain: Figure
    verdict: Trend
    advice: str


class CrossTarget(TypedDict):
    trained_on: str
    tested_on: str
    score: Figure
    baseline: Figure


class ModelComparison(Baseline):
    """The other model, the paired test, and the oracle of both."""

    difference: Figure
    p: float | None
    better: Literal["this", "other"] | None
    mcnemar: dict[str, float | bool] | None
    oracle: Measures


class DetailScore(TypedDict):
    title: str
    measure: str
    score: Figure


class Evaluation(HeldOutScores):
    """A part that was not asked for, or does not apply, is null or empty."""

    verdict: EvaluationVerdict
    format_version: int
    model: str
    task: str
    label: str
    settings: dict[str, Any]
    seed: int
    method: dict[str, Any]
    """What was held out."""
    counts: dict[Literal["examples", "held_out"], int]
    specific: dict[str, PartScores]
    errors: list[dict[str, Any]]
    profile: dict[str, dict[str, Any]]
    """By label: tokens, vocabulary, type–token ratio, lexicon hits."""
    ablation: list[Ablation]
    learning_curve: LearningCurve | None
    cross_target: list[CrossTarget]
    comparison: ModelComparison | None
    details: list[DetailScore]
    telling_features: list[dict[str, Any]]
    warnings: list[str]


@dataclass
class AnsweredRows:
    """For each row asked about, in order: `predicted`, `confidence` and whatever else the model adds."""

    rows: list[dict[str, Any]]
    warnings: list[str]
