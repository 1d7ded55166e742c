"""What a researcher can choose about a report."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from studies.documents.section import Line


class ReportOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    seed: int = Field(0, ge=0, lt=2**31, description="Fixes the intervals and the split halves.")
    group_by: Line | None = Field(
        None,
        description="A participant attribute, or an empty string for no groups. "
        "Null takes the round's quota attribute, or else `condition`.",
    )
    surplus: bool = Field(False, description="Whether surplus answers count too.")
    compare_with: Line | None = Field(
        None,
        description="Another round's slug, or an empty string for none. "
        "Null joins a best–worst round with the study's agreement round, if there is just one.",
    )
    min_share: float = Field(
        0, ge=0, le=1, description="The share of an item's answers that a majority needs."
    )
    correction: Literal["holm", "bonferroni"] = Field(
        "holm", description="For multiple tests between groups."
    )
