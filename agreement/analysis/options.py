"""What a researcher can choose about a report."""

from collections.abc import Mapping
from typing import Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from studies.documents.reading import validated
from studies.documents.section import Line

Options = TypeVar("Options", bound=BaseModel)
Shares = dict[Line, dict[Line, float]]
THRESHOLD = 0.3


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
        "Null joins a best–worst round with its own votes, or else with the study's only agreement round.",
    )
    min_share: float = Field(
        0, ge=0, le=1, description="The share of an item's answers that a majority needs."
    )
    correction: Literal["holm", "bonferroni"] = Field(
        "holm", description="For multiple tests between groups."
    )
    weights: Shares = Field(
        default_factory=dict,
        max_length=10,
        description="For agree or disagree: by attribute, each value's share of the population, as in "
        "`{gender: {female: 0.51, male: 0.49}}`. An empty object for no weights.",
    )


class ChartOptions(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    threshold: float = Field(
        THRESHOLD, ge=0, le=1, description="The similarity from which two participants are joined on the map."
    )
    theme: Literal["light", "dark"] = Field("light", description="An SVG's colours. It has no background.")


class VersionOptions(BaseModel):
    codebook_version: int | None = Field(
        None,
        description="The report on the answers given under this version, in its labels. By default, on all.",
    )


class SharingOptions(BaseModel):
    share: bool = Field(
        False, description="Leave out groups of fewer than five people, and each person's group."
    )


def from_query(model: type[Options], fields: Mapping[str, str]) -> Options:
    """A field that was left blank takes its default."""
    return validated(model, {name: text for name, text in fields.items() if text})
