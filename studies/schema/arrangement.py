"""The parts of a round's document that say who gets which units, and what is mixed in among them."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from studies.documents.section import Key, Line, Markdown, Section, Word, as_list, editable

Places = Annotated[int, Field(ge=1, le=100_000)]
Text = Annotated[str, StringConstraints(min_length=1, max_length=100_000)]

SOURCE_COLUMN = "round"
"""Items that came out of a round carry its slug in this column."""


def _as_filter(wanted: Any) -> Any:
    if isinstance(wanted, str):
        return {} if wanted == "all" else {SOURCE_COLUMN: wanted}
    if not isinstance(wanted, dict):
        raise ValueError("Expected columns with their values, such as {topic: Parking}, or a round's slug.")
    return wanted


SHORTHANDS = (as_list, _as_filter)
"""Wherever these read a value, a bare word will do."""

Ids = Annotated[list[Key], BeforeValidator(as_list)]
Texts = Annotated[list[Text], BeforeValidator(as_list)]
ItemFilter = Annotated[dict[Key, Annotated[list[str], BeforeValidator(as_list)]], BeforeValidator(_as_filter)]


class AttributeQuota(Section):
    """How many of each unit's judgments come from whom."""

    attribute: Key = Field(description="A question's key, or an attribute that the link carries.")
    counts: dict[Key, Places] = Field(min_length=1, max_length=50, description="Judgments from each group.")


class Condition(Section):
    """One arm of an experiment. Each arm gets the round's full number of judgments per unit."""

    key: Word = Field(description="The condition's name in reports and links.")
    instructions: Markdown = editable("", "Replaces the round's instructions in this condition.")
    items: ItemFilter = Field(
        default_factory=dict, description="Narrows the round's items in this condition."
    )


class Blocks(Section):
    size: int = Field(ge=1, le=100_000, description="Screens between two breaks.")
    break_seconds: int = editable(60, "How long a break lasts at least.", ge=0, le=86_400)


class Example(Section):
    """A unit with a known answer, made of the study's items or of texts given here."""

    items: Ids = Field(
        default_factory=list,
        max_length=8,
        description="The items to show, which are then left out of the work.",
    )
    texts: Texts = Field(default_factory=list, max_length=8, description="The text or texts on the screen.")
    target: Line = Field("", description="The target of the texts given here.")
    expected: dict[str, Any] = Field(
        default_factory=dict,
        description="The parts of the answer that count. A list allows any of its values. For a question of the "
        "type multiple, a list of keys is the one right set, and a list of such lists allows any of them.",
    )
    explanation: Markdown = editable("", "Why that is the answer. Training shows it.")

    @model_validator(mode="after")
    def has_one_source(self) -> Self:
        if bool(self.items) == bool(self.texts):
            raise ValueError("Write its texts, or else pick them from the study's items, but not both.")
        return self


class Check(Example):
    attention: bool = Field(
        False,
        description="The text itself says what to answer. In it, {answer} stands for the expected button, "
        "and in best–worst {best} and {worst} stand for the two words.",
    )


class Checks(Section):
    """Units with known answers, hidden among the others."""

    share: float = Field(0.1, gt=0, le=1, description="Checks per ordinary unit, until each has been shown.")
    units: list[Check] = Field(min_length=1, max_length=1000, description="The checks to draw from.")
