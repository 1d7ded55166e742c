"""What can be asked of an estimate, and what comes back."""

from typing import NotRequired, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator
from typing_extensions import TypedDict

from agreement.stats.estimates.periods import period_namer
from agreement.stats.estimates.results import CorpusEstimates


class EstimateOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    question: str = Field("", max_length=200, description="Its key. By default, the round's first.")
    model: str | None = Field(
        None,
        max_length=300,
        description="The name of a model that has labelled the items. By default the newest, and if empty none.",
    )
    by: str = Field("", max_length=1000, description="A column of the items, for an estimate of each value.")
    period: str = Field(
        "",
        max_length=40,
        description="If that column holds dates: year, quarter, month, week or day, or a date to compare the "
        "time before it with the time since.",
    )
    margin: float | None = Field(
        None, gt=0, description="A wanted precision, such as 0.03 for ±3 points, or in a scale's own units."
    )
    epsilon: float = Field(
        0.1, ge=0, lt=1, description="The model's allowance in the alternative annotator test."
    )
    declared_random: bool = Field(
        False, description="For imported judgments: their items are a simple random sample of the study's."
    )

    @model_validator(mode="after")
    def a_period_has_a_column(self) -> Self:
        if self.period:
            period_namer(self.period)
            if not self.by:
                raise ValueError("A period needs the column that holds the dates.")
        return self


class LabelName(TypedDict):
    key: str
    name: str


class PrecisionStep(TypedDict):
    """For intervals of ± `margin`, people must label `more` items, of which `to_draw` are not drawn yet."""

    margin: float
    more: int
    to_draw: int


class EstimateSource(TypedDict):
    """`labels` and `group_names` give the order. `design` says how the sample was drawn."""

    question: str
    labels: list[LabelName]
    group_names: list[str]
    by: str
    period: str
    model: str | None
    design: str
    annotators: int | None


class EstimateReport(CorpusEstimates, EstimateSource):
    """A corpus's estimates. `margin` is half the width of the mean's interval, or of the widest share's."""

    id: NotRequired[int]
    headline: str
    margin: float | None
    precision: list[PrecisionStep]
    methods: str
