"""What can be asked of models' scores, and what comes back."""

from typing import Literal, Self

from pydantic import Field, model_validator

from studies.documents.section import Misfit, Section

EPSILONS = {"crowd": 0.1, "skilled": 0.15, "experts": 0.2}
CODERS = {"crowd": "Crowd workers", "skilled": "Skilled coders", "experts": "Experts"}


class ScoreOptions(Section):
    question: str = Field("", max_length=200, description="Its key. By default, the round's first.")
    coders: Literal["crowd", "skilled", "experts"] = Field(
        "crowd",
        description="Who the people are. It sets ε of the alternative annotator test to 0.1, 0.15 or 0.2.",
    )
    first: str = Field(
        "",
        max_length=40,
        description="A model to compare: `annotator:ID` or `labeller:ID`. By default the newest.",
    )
    second: str = Field(
        "", max_length=40, description="The one to compare it with. By default the next newest."
    )

    @model_validator(mode="after")
    def two_models(self) -> Self:
        if self.first and self.first == self.second:
            raise Misfit("Choose two different models to compare.", "second")
        return self
