"""The part of a round's document that lets a classifier choose what is labelled next."""

from typing import Literal

from pydantic import Field

from studies.documents.section import Section, editable

MOST_LABELS = 50


class ActiveLearning(Section):
    """The items that a classifier is least sure of come first."""

    model: Literal["ngram-svm", "maxent"] = Field("ngram-svm", description="The classifier that chooses.")
    hold_out: float = Field(
        0.2,
        ge=0.05,
        le=0.5,
        description="The share of items that come in random order and are never trained on, to test it.",
    )
    diversity: float = Field(
        1, ge=0, le=1, description="How strongly to avoid items that resemble those already chosen."
    )
    similarity: Literal["auto", "ngrams", "embeddings"] = editable(
        "auto", "How texts are compared. By default, by embeddings if the neural models are installed."
    )
    retrain_every: int = editable(50, "The fewest new answers between two trainings.", ge=10, le=100_000)
    suggestions: bool = Field(
        False,
        description="Show annotators the classifier's label. That sways them, so such answers are marked.",
    )
