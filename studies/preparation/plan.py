"""The steps that a researcher can ask for. They run in the order of `Preparation`'s keys."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from studies.documents.section import Key, Section

Words = Annotated[list[Key], Field(max_length=1000)]


class Keywords(Section):
    """Words, phrases or #hashtags, in any letter case. A final * stands for any ending."""

    keep: Words = Field(default_factory=list, description="Keep only texts with at least one of these.")
    drop: Words = Field(default_factory=list, description="Drop texts with any of these.")


EmojiLanguage = Literal["en", "de", "fr", "es", "pt", "it", "ru", "ar", "zh", "ja"]


class Length(Section):
    """Limits on a text's length, in characters."""

    min: int | None = Field(None, ge=1, description="Drop shorter texts.")
    max: int | None = Field(None, ge=1, description="Drop longer texts.")
    outliers: bool = Field(
        False, description="Drop texts beyond Tukey's fences on the logarithm of the length."
    )

    @model_validator(mode="after")
    def has_room(self) -> Self:
        if self.min and self.max and self.min > self.max:
            raise ValueError("The shortest length cannot be above the longest.")
        return self


class NearDuplicates(Section):
    similarity: float = Field(0.85, ge=0.7, le=1, description="1 − Levenshtein distance / the longer length.")
    keep: Literal["all", "first"] = Field("all", description="Add `duplicate_group`, or keep only the first.")


class Sample(Section):
    size: int = Field(ge=1, le=10**9, description="How many texts to draw at random.")
    by: list[Key] = Field(default_factory=list, max_length=5, description="The columns that make the strata.")
    allocation: Literal["proportional", "equal"] = Field("proportional", description="Each stratum's share.")
    seed: int = Field(0, ge=0, lt=2**31, description="The same seed draws the same sample.")


class Preparation(Section):
    keywords: Keywords | None = None
    strip_hashtags: Words = Field(
        default_factory=list, description="Hashtags to remove from the end of a text. * stands for all."
    )
    replace_links: bool = Field(False, description="Replace web addresses with [link].")
    replace_users: bool = Field(False, description="Replace @name and u/name with @user.")
    spell_emoji: EmojiLanguage | None = Field(None, description="Spell out emoji in this language.")
    length: Length | None = None
    near_duplicates: NearDuplicates | None = Field(None, description="Group texts that are nearly the same.")
    sample: Sample | None = Field(None, description="Keep a random sample, after all other steps.")

    def __bool__(self) -> bool:
        return any(value for _, value in self)
