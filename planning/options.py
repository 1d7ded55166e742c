"""What a researcher can choose when planning."""

from pydantic import BaseModel, ConfigDict, Field

from studies.documents.section import Line, Markdown, Slug
from studies.schema.closing import Selection

MOST_CHOSEN = 5000
SHORTEST_SECONDS = 0.1


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Rates(Options):
    hourly_cents: int | None = Field(
        None, ge=1, le=1_000_000, description="Pay per hour. By default the document's, or else £6, $8 or €7."
    )
    seconds: float | None = Field(
        None,
        ge=SHORTEST_SECONDS,
        le=3600,
        description="Time per unit. By default a pilot's, or else a rule of thumb.",
    )


class Aim(Rates):
    target: float | None = Field(
        None, gt=0, lt=1, description="The reliability wanted. By default that of `closing`, or else 0.9."
    )
    items: int | None = Field(
        None,
        ge=1,
        le=10**8,
        description="The items to plan for. By default, those that the pilot stands for.",
    )


class Seeded(Options):
    seed: int = Field(0, ge=0, lt=2**31, description="Fixes whatever is random.")


class CopyOptions(Seeded):
    slug: Slug | None = Field(None, description="The copy's. By default this round's, with a number.")
    title: Line | None = Field(None, description="The copy's. By default this round's, with that number.")
    instructions: Markdown | None = Field(None, description="The new wording. By default they stay.")
    items: Selection = Field(
        "all",
        description="This round's items, a sample of them, its most disputed ones, or all of the study's.",
    )
    size: int = Field(
        50,
        ge=1,
        le=MOST_CHOSEN,
        description="The most items in a sample, or of the disputed ones. Others may fill up a tuple.",
    )


class CompareOptions(Seeded):
    other: Slug | None = Field(
        None, description="The other round. By default, the original or the latest copy."
    )
