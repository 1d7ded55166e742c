"""The part of a round's document that makes it ask about a random sample of the items."""

from typing import Literal, Self

from pydantic import Field, model_validator

from studies.documents.section import Line, Misfit, Section

MOST_DRAWN = 100_000


class Sampling(Section):
    """The sample is drawn when the round opens, and its design stays on record."""

    size: int = Field(300, ge=10, le=MOST_DRAWN, description="How many items are drawn at first.")
    design: Literal["simple", "proportional", "equal", "unsure", "rare"] = Field(
        "simple",
        description="Every item has the same chance; or each value of a column gets its proportional or an equal "
        "part; or more are drawn where a model is unsure, or gives a rare label.",
    )
    column: Line = Field("", description="The column whose values are the strata.")
    model: Line = Field("", description="The model whose labels make the strata. By default, the newest.")

    @property
    def by_column(self) -> bool:
        return self.design in ("proportional", "equal")

    @property
    def by_model(self) -> bool:
        return self.design in ("unsure", "rare")

    @model_validator(mode="after")
    def its_design_has_what_it_needs(self) -> Self:
        if self.by_column and not self.column:
            raise Misfit("This design needs a column to stratify by.", "column")
        if self.column and not self.by_column:
            raise Misfit("Only a proportional or an equal design goes by a column.", "column")
        if self.model and not self.by_model:
            raise Misfit("Only a design for unsure items or rare labels goes by a model.", "model")
        return self
