"""The part of a study document that says where participants come from, and what they take back."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from studies.documents.section import Key, Section

Code = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[A-Za-z0-9_-]*$", max_length=100)]
ProlificId = Annotated[
    str, StringConstraints(strip_whitespace=True, pattern=r"^[A-Za-z0-9]*$", max_length=100)
]
Address = Annotated[str, StringConstraints(pattern=r"^(https?://\S+)?$", max_length=2000)]


class Codes(Section):
    """The code that someone gets at the end, by how their visit ended. An empty one is not shown."""

    completed: Code = Field("", description="For those who did the work.")
    no_consent: Code = Field("", description="For those who did not agree to take part.")
    screened_out: Code = Field("", description="For those who miss a requirement, or whose group is full.")
    failed_quiz: Code = Field("", description="For those who used up their tries at a quiz.")
    failed_checks: Code = Field("", description="For those who were excluded before they finished.")


class Pay(Section):
    """What one participant is offered."""

    reward_cents: int = Field(ge=1, le=1_000_000, description="The reward, in cents or pence.")
    currency: Literal["GBP", "USD", "EUR"] = Field("GBP", description="The currency in which you pay.")
    minutes: int | None = Field(None, ge=1, le=10_000, description="How long people are told that it takes.")
    min_hourly_cents: int | None = Field(
        None, ge=0, description="Warn when the pay per hour is below this. By default, £6, $8 or €7."
    )


class Prolific(Section):
    """The study as it is offered on Prolific."""

    signed_links: bool = Field(False, description="Admit only links that Prolific has signed.")
    places: int | None = Field(None, ge=1, le=100_000, description="How many people to recruit.")
    description: str = Field("", max_length=10_000, description="What people read on Prolific.")
    screen_out_cents: int | None = Field(
        None, ge=1, description="The pay for someone who is screened out. By default, that of one minute."
    )
    screen_out_places: int | None = Field(
        None,
        ge=1,
        le=100_000,
        description="How many screened-out people are paid. By default, as many as there are places.",
    )
    content: Literal["sensitive", "explicit"] = Field(
        "sensitive", description="How Prolific labels a study that has a content warning."
    )
    project: ProlificId = Field("", description="The id of the draft's project. By default, your first.")
    workspace: ProlificId = Field(
        "", description="The id of the only workspace whose signed links are admitted."
    )


class Recruitment(Section):
    """Who may follow the link."""

    source: Literal["link", "invitation", "prolific", "platform"] = Field(
        "link",
        description="Anyone with the link, invited people with personal links, Prolific, or another platform.",
    )
    id_parameter: Key | None = Field(
        None, description="For another platform: the link's parameter that holds the person's id."
    )
    session_parameter: Key | None = Field(
        None, description="For another platform: a parameter that must match for someone to resume."
    )
    link_attributes: list[Key] = Field(
        default_factory=list,
        max_length=50,
        description="Attributes that no question asks for, because you add them to each person's link, "
        "as in ?group=experts. Quotas and screening can then go by them.",
    )
    codes: Codes = Field(
        default_factory=Codes, description="What people are given at the end, to hand in for their pay."
    )
    return_url: Address = Field(
        "", description="Where people go at the end. {code} and {id} are filled in. Prolific needs none."
    )
    pay: Pay | None = Field(None, description="The reward, from which the pay per hour is worked out.")
    prolific: Prolific = Field(default_factory=Prolific, description="Settings for Prolific.")

    @property
    def by_platform(self) -> bool:
        return self.source in ("prolific", "platform")

    @property
    def pays(self) -> bool:
        """Whether people leave with a code, and are not expected back."""
        return bool(self.codes.completed or self.return_url or self.by_platform)
