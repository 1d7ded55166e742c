"""What to train, how to evaluate it, and how a caller follows the work."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

Row = Mapping[str, Any]
Rows = Sequence[Row]

MODEL_LABELLED = "model-labelled"
NO_GROUPS = "none"

FEATURE_SETS = {
    "words": "Word 1–3-grams",
    "characters": "Character 2–5-grams",
    "bigrams": "Word bigrams",
    "shape": "Word shape",
    "length": "Length",
    "punctuation": "Punctuation and emoticons",
    "negation": "Negation and modal cues",
    "target": "Whether the target is mentioned",
    "stance-lexicon": "A lexicon learned from the data",
    "related": "Predictions for other targets",
    "thread": "Parent comments",
}
FeatureSet: TypeAlias = Literal[*FEATURE_SETS]  # type: ignore[valid-type]

# Called with the share that is done and a few words on the current step. Whatever it raises ends the work.
Progress = Callable[[float, str], None]


@dataclass(frozen=True)
class Recipe:
    """`model` and `label` (the column to learn) are chosen from the data when left out.

    With `unlabelled` rows, up to `cap` of them per target and class that the model labels with a confidence
    of `threshold` or more join the training data.
    """

    model: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    label: str | None = None
    unlabelled: Rows = ()
    threshold: float = 0.8
    cap: int = 100
    may_download: bool = True
    """False for a mere check of the data."""


@dataclass(frozen=True)
class EvaluationPlan:
    """What an evaluation holds out, and which of its slower parts it runs.

    It holds out the `test` rows, or else each value of the `group` column in turn, or else each of `folds`.
    """

    folds: int = 5
    group: str | None = None
    test: Rows | None = None
    cross_target: bool = False
    ablation: bool = False
    learning_curve: bool = False
    compare: Recipe | None = None
    top: int = 15


def silent(done: float, step: str) -> None:
    pass


def share_of(progress: Progress, index: int, count: int, name: str = "") -> Progress:
    """The callback for part `index` of `count` equal parts of the work."""
    return lambda done, step: progress((index + done) / count, f"{name}: {step}" if name else step)


def between(progress: Progress, start: float, end: float) -> Progress:
    """The callback for a stretch of the work. What was given no share starts and ends at one point."""
    return lambda done, step: progress(start + (end - start) * done, step)


def model_labelled(row: Row, label: str, confidence: float) -> dict[str, Any]:
    return {**row, "label": str(label), "confidence": round(float(confidence), 4), "source": MODEL_LABELLED}
