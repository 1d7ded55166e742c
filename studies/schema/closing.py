"""The parts of a round's document that say where it came from, and when it ends."""

from typing import Literal

from pydantic import Field

from studies.documents.section import Section, Slug

Selection = Literal["all", "sample", "disputed", "study"]


class Origin(Section):
    """The round that this one is a copy of."""

    round: Slug = Field(description="That round's slug.")
    items: Selection = Field(
        "all",
        description="Whether it took all of that round's items, a sample, the disputed ones, or the study's.",
    )
    seed: int | None = Field(None, ge=0, lt=2**31, description="The random seed that drew the sample.")


class Closing(Section):
    """When the round closes by itself: as soon as it reaches the reliability or one of the budgets."""

    reliability: float | None = Field(
        None,
        gt=0,
        lt=1,
        description="The reliability to reach, such as 0.9, by the lower end of its interval.",
    )
    judgments: int | None = Field(None, ge=1, le=10**9, description="A budget of judgments that count.")
    cents: int | None = Field(
        None, ge=1, le=10**11, description="A budget of rewards, in cents or pence. It needs the study's pay."
    )
    min_judgments: int = Field(200, ge=30, le=10**9, description="Judgments needed to close by reliability.")
    min_participants: int = Field(5, ge=2, le=10**6, description="People needed to close by reliability.")
    min_coverage: float = Field(
        0.95,
        gt=0,
        le=1,
        description="The share of items that must have two judgments to close by reliability.",
    )
