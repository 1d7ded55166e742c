"""The part of a round's document that lets the number of judgments differ from item to item."""

from pydantic import Field

from studies.documents.section import Section


class Adaptive(Section):
    """Stop asking about an item once it is settled. The number of people per unit is then the maximum."""

    minimum: int | None = Field(
        None,
        ge=1,
        le=100_000,
        description="Judgments that every item gets. By default 2 for labels, and 10 for agreement.",
    )
    budget: int | None = Field(
        None,
        ge=1,
        le=10**9,
        description="The most judgments in all. They go to the most doubtful items first.",
    )
    confidence: float | None = Field(
        None,
        gt=0.5,
        lt=1,
        description="For labels: the score that the majority's label needs to count as settled. By default 0.98.",
    )
    precision: float | None = Field(
        None,
        ge=0.005,
        lt=0.5,
        description="For agreement: half the width of the 95% interval of the share who agree. By default 0.1.",
    )
    full_depth: float = Field(
        0.1,
        gt=0,
        lt=1,
        description="The share of items, drawn at random, that get the maximum. Reliability is measured on them.",
    )
