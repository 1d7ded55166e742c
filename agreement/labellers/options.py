"""What a researcher can say about a file of predictions."""

from pydantic import Field

from studies.documents.section import Key, Section


class PredictionOptions(Section):
    name: str = Field(
        "", max_length=200, description="The model's, unless a column `model` has it. By default the file's."
    )
    question: str = Field("", max_length=200, description="Its key. By default, the round's first.")
    rename: dict[Key, Key] = Field(
        default_factory=dict,
        max_length=1000,
        description="The model's words, each with the round's label for it.",
    )
    skip_unknown: bool = Field(
        False, description="A label that the round does not have counts as no answer, and is not refused."
    )
    add: bool = Field(
        False, description="Add to the labels that were uploaded under this name, or correct them."
    )
