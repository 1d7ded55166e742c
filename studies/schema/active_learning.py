"""The part of a round's document that lets a classifier choose what is labelled next."""

from typing import Any, Literal

from pydantic import Field, model_validator

from studies.documents.section import Section, editable

MOST_LABELS = 50
RETIRED_KEYS = ("diversity", "similarity")


class ActiveLearning(Section):
    """The items that a classifier is least sure of come first."""

    model: Literal["ngram-svm", "maxent"] = Field("ngram-svm", description="The classifier that chooses.")
    hold_out: float = Field(
        0.2,
        ge=0.05,
        le=0.5,
        description="The share of items that come in random order and are never trained on, to test it.",
    )
    retrain_every: int = editable(50, "The fewest new answers between two trainings.", ge=10, le=100_000)
    suggestions: bool = Field(
        False,
        description="Show annotators the classifier's label. That sways them, so such answers are marked.",
    )

    @model_validator(mode="before")
    @classmethod
    def without_retired_keys(cls, data: Any) -> Any:
        """Documents are saved with their defaults, so these are in study files, exports and queued jobs."""
        if not isinstance(data, dict):
            return data
        return {key: value for key, value in data.items() if key not in RETIRED_KEYS}
