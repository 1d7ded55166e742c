"""The keys of a study document. A kind declares its own `settings`."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, SerializeAsAny, ValidationInfo, field_validator, model_validator

from studies.documents.section import (
    Key,
    Line,
    Markdown,
    Section,
    Slug,
    editable,
    require_distinct,
    suggestion,
)
from studies.kinds import kinds

FORMAT_VERSION = 1

Places = Annotated[int, Field(ge=1, le=100_000)]


class AttributeQuota(Section):
    """How many of each unit's judgments come from whom."""

    attribute: Key = Field(description="An attribute of participants, such as gender.")
    counts: dict[Key, Places] = Field(
        min_length=1, max_length=50, description="Judgments per unit, by value."
    )


class RoundDocument(Section):
    slug: Slug = Field(description="The round's name in addresses and files.")
    kind: str = Field(description="What participants do.")
    title: Line = editable("", "What participants and researchers read. By default, the slug.")
    instructions: Markdown = editable("", "Markdown. An image is named by its uploaded file name.")
    language: Literal["en", "de"] = editable("en", "The language of the annotator's screens.")
    judgments_per_unit: Places = Field(3, description="How many people answer each unit.")
    quota: AttributeQuota | None = None
    items: dict[Key, list[str]] = Field(
        default_factory=dict,
        description="Only items whose columns have one of these values. By default, all.",
    )
    order: Literal["listed", "random"] | None = Field(
        None,
        description="Units in the order of the file, or in a random order per person. By default, the kind's.",
    )
    lease_seconds: int = editable(
        900, "How long a silent participant keeps the units that they hold.", ge=1, le=30 * 86_400
    )
    max_per_participant: int | None = editable(
        None, "The most units that one person answers.", ge=1, le=10**9
    )
    seed: int | None = Field(None, ge=0, lt=2**31, description="Fixes the design and the random orders.")
    settings: SerializeAsAny[Section] = Field(
        default_factory=dict,
        validate_default=True,
        description="The kind's own settings.",
    )

    @model_validator(mode="before")
    @classmethod
    def judgments_follow_quota(cls, data: Any) -> Any:
        if isinstance(data, dict) and data.get("quota") and data.get("judgments_per_unit") is None:
            try:
                counts = AttributeQuota.model_validate(data["quota"]).counts
            except ValueError:
                return data  # The field itself reports this, with its place.
            return {**data, "judgments_per_unit": sum(counts.values())}
        return data

    @field_validator("kind")
    @classmethod
    def known_kind(cls, name: str) -> str:
        if name not in kinds():
            raise ValueError(f"Unknown kind “{name}”. {suggestion(name, kinds())}")
        return name

    @field_validator("items", mode="before")
    @classmethod
    def one_value_is_a_list(cls, wanted: Any) -> Any:
        if wanted == "all":
            return {}
        if not isinstance(wanted, dict):
            raise ValueError("Expected columns with their values, such as {topic: Parking}.")
        return {column: values if isinstance(values, list) else [values] for column, values in wanted.items()}

    @field_validator("settings", mode="before")
    @classmethod
    def settings_of_the_kind(cls, settings: Any, info: ValidationInfo) -> Section:
        if "kind" not in info.data:
            return Section()
        return kinds()[info.data["kind"]].Settings.model_validate(settings)


class StudyDocument(Section):
    version: int = Field(FORMAT_VERSION, description="The version of this format.")
    slug: Slug = Field(description="The study's name in addresses.")
    title: Line = editable("", "What participants and researchers read. By default, the slug.")
    description: Markdown = editable("", "What the study is about, for its members and its datasets.")
    rounds: list[RoundDocument] = Field(default_factory=list, max_length=200)

    @field_validator("version")
    @classmethod
    def known_version(cls, version: int) -> int:
        if version != FORMAT_VERSION:
            raise ValueError(f"This Standpoint reads version {FORMAT_VERSION} of the study document.")
        return version

    @model_validator(mode="after")
    def distinct_rounds(self) -> Self:
        require_distinct([round.slug for round in self.rounds], "round slug")
        return self
