"""What a researcher can choose about gold and about a release."""

from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from gold.licences import LICENCES, find_licence
from studies.documents.section import Key, Line, Markdown, Section, Slug, require_distinct

SMALLEST_GROUP = 5


class Rule(Section):
    method: Literal["majority", "dawid_skene"] = Field(
        "majority", description="How an item that no curator has decided gets its label."
    )
    min_share: float = Field(
        0,
        ge=0,
        le=1,
        description="The share of the votes that a majority needs, or the score that Dawid–Skene must "
        "give its label.",
    )


class Splits(Section):
    validation: float = Field(0.1, ge=0, lt=1, description="The share of the items.")
    test: float = Field(0.2, ge=0, lt=1, description="The share of the items. The rest is for training.")
    group_by: Literal["thread", "topic", "target"] | None = Field(
        None, description="Items that share this stay in one split."
    )
    similarity: float = Field(
        0.85, ge=0.7, le=1, description="Texts with this Levenshtein similarity stay in one split."
    )
    redraw: bool = Field(False, description="Forget the splits that items had in earlier releases.")

    @property
    def shares(self) -> dict[str, float]:
        return {"train": 1 - self.validation - self.test, "validation": self.validation, "test": self.test}

    @model_validator(mode="after")
    def something_is_left(self) -> Self:
        if self.validation + self.test >= 1:
            raise ValueError("The shares for validation and test leave nothing for training.")
        return self


class ReleaseOptions(Section):
    rounds: list[Slug] = Field([], max_length=200, description="By default, all that have opened.")
    texts: bool = Field(True, description="False leaves out texts, quotes and free-text answers: ids only.")
    columns: list[Key] = Field([], max_length=200, description="The items' further columns to include.")
    attributes: list[Key] = Field([], max_length=50, description="The participants' attributes to include.")
    names: bool = Field(False, description="True gives imported annotators' and curators' own names.")
    free_text: bool = Field(
        False,
        description="True gives free-text answers, all assertions as they were written, the reasons for "
        "exclusions, and curators' notes.",
    )
    min_group: int = Field(
        SMALLEST_GROUP,
        ge=1,
        le=1000,
        description="The fewest people whom attributes may pick out. Lower it only for data that is public.",
    )
    model_labels: bool = Field(True, description="False leaves out the table of what models have labelled.")
    splits: Splits | None = Field(None, description="Train, validation and test. By default, there are none.")
    seed: int = Field(0, ge=0, lt=2**31, description="Fixes the splits and the report's intervals.")
    license: Line = Field(
        "", description="Such as cc-by-4.0 or CC BY 4.0. For another licence, its name and URL."
    )
    creator: Line = Field("", description="Who is to be cited.")
    url: Line = Field(
        "", pattern=r"^(https?://\S+)?$", description="Where it will be published, such as a DOI."
    )
    notes: Markdown = Field("", description="Markdown for the dataset card.")

    @field_validator("license")
    @classmethod
    def as_an_id(cls, spelling: str) -> str:
        licence = find_licence(spelling)
        return licence.id if licence in LICENCES else spelling

    @model_validator(mode="after")
    def nothing_twice(self) -> Self:
        for what, names in (("round", self.rounds), ("column", self.columns), ("attribute", self.attributes)):
            require_distinct(names, what)
        return self
