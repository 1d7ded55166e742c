"""The parts of a study document that say what people pass on their way to the work."""

from typing import Annotated, Self

from pydantic import Field, StringConstraints, model_validator

from studies.documents.section import Key, Section
from studies.schema.arrangement import Example


class Consent(Section):
    """What people agree to before they take part."""

    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100_000)] = Field(
        description="Markdown. Each new wording is a new version, which those still at work are asked to accept."
    )


class Requirement(Section):
    """What an attribute must be for someone to take part."""

    attribute: Key = Field(description="A question's key, or a parameter of the link.")
    allow: list[Key] = Field(default_factory=list, max_length=500, description="The values that pass.")
    min: float | None = Field(None, description="The lowest number that passes.")
    max: float | None = Field(None, description="The highest number that passes.")

    @model_validator(mode="after")
    def has_one_test(self) -> Self:
        if bool(self.allow) == (self.min is not None or self.max is not None):
            raise ValueError("Give either the answers that pass, or the lowest and highest number that does.")
        return self

    def admits(self, value: str | None) -> bool:
        """A question that was declined or left out passes no requirement."""
        if value is None:
            return False
        if self.allow:
            return value.casefold() in (allowed.casefold() for allowed in self.allow)
        try:
            number = float(value)
        except ValueError:
            return False
        return (self.min is None or number >= self.min) and (self.max is None or number <= self.max)


class Quiz(Section):
    """Units with known answers that people must get right before the work."""

    units: list[Example] = Field(min_length=1, max_length=100, description="What is asked, in this order.")
    pass_mark: int | None = Field(None, ge=1, description="How many must be right. By default, all.")
    tries: int = Field(2, ge=1, le=10, description="How often one person may take it.")

    @property
    def needed(self) -> int:
        return self.pass_mark or len(self.units)
