"""The keys of a study document. A kind declares its own `settings`."""

from typing import Annotated, Any, Self

from pydantic import Field, SerializeAsAny, ValidationInfo, WithJsonSchema, field_validator, model_validator

from studies.documents import section
from studies.documents.section import Key, Line, Markdown, Misfit, Section, Slug, editable
from studies.kinds import UnitOrder, kinds
from studies.kinds.questions import Questions, check_conditions
from studies.languages.catalogues import Wording
from studies.schema.active_learning import MOST_LABELS, ActiveLearning
from studies.schema.adaptive import Adaptive
from studies.schema.arrangement import AttributeQuota, Blocks, Checks, Condition, Example, ItemFilter, Places
from studies.schema.closing import Closing, Origin
from studies.schema.language import LanguageTag, Rewordings, check_rewordings
from studies.schema.quality import Care, Quality
from studies.schema.recruitment import Recruitment
from studies.schema.sampling import Sampling
from studies.schema.steps import Consent, Quiz, Requirement

FORMAT_VERSION = 1
MAX_ROUNDS = 200


class RoundDocument(Section):
    slug: Slug = Field(description="The round's name in addresses and files.")
    kind: str = Field(description="What participants do.")
    title: Line = editable("", "What participants and researchers read. By default, the slug.")
    instructions: Markdown = editable("", "Markdown. An image is named by its uploaded file name.")
    language: LanguageTag = editable(
        "en", "The language of participants' screens, as a BCP 47 tag such as `fr` or `pt-BR`."
    )
    strings: Rewordings = editable({}, "Your own words for the screens' strings, by the string's name.")
    judgments_per_unit: Places = Field(3, description="How many people answer each unit.")
    quota: AttributeQuota | None = None
    adaptive: Adaptive | None = Field(
        None, description="Judgments go to the doubtful items, up to the number of people per unit."
    )
    items: ItemFilter = Field(
        default_factory=dict,
        description="Only items whose columns have one of these values, or those written in the round that you name.",
    )
    sample: Sampling | None = Field(
        None, description="Ask about a random sample of those items, from which all of them can be estimated."
    )
    show: list[Key] = Field(
        default_factory=list,
        max_length=20,
        description="The items' columns that participants see above each text, such as a headline or a link.",
    )
    order: UnitOrder | None = Field(
        None,
        description="By default, labelling rounds are shuffled so that people share units with many others, and "
        "surveys have a random order per person.",
    )
    active_learning: ActiveLearning | None = Field(
        None, description="Let a classifier choose which items are labelled next."
    )
    lease_seconds: int = editable(
        900, "How long units stay reserved for someone who has stopped answering.", ge=1, le=30 * 86_400
    )
    max_per_participant: int | None = editable(
        None, "The most units that one person answers.", ge=1, le=10**9
    )
    overlap: float = Field(
        1,
        ge=0,
        le=1,
        description="The share of units that several people answer. The others get one judgment.",
    )
    lists: int = Field(
        1, ge=1, le=1000, description="Cut the units into fixed lists, and deal one to each person."
    )
    conditions: list[Condition] = Field(default_factory=list, max_length=20)
    training: list[Example] = Field(
        default_factory=list, max_length=100, description="Units to practise on, each with its explanation."
    )
    quiz: Quiz | None = Field(None, description="A test that people must pass before the work.")
    blocks: Blocks | None = Field(None, description="Makes people take a break at regular intervals.")
    checks: Checks | None = None
    repeats: float = Field(
        0, ge=0, le=1, description="The share of a person's units that they get a second time."
    )
    quality: Quality = Field(default_factory=Quality, description="Limits that exclude careless people.")
    care: Care = Field(default_factory=Care, description="Blurred texts, and shared computers.")
    then: Slug | None = Field(None, description="The later round that people go on to after this one.")
    closing: Closing | None = editable(None, "A reliability or a budget at which the round closes by itself.")
    copy_of: Origin | None = Field(None, description="The round that this one pilots or revises.")
    seed: int | None = Field(None, ge=0, lt=2**31, description="Fixes the design and the random orders.")
    settings: Annotated[SerializeAsAny[Section], WithJsonSchema({"type": "object"}, "serialization")] = Field(
        default_factory=dict,
        validate_default=True,
        description="The kind's own settings.",
    )

    @property
    def name(self) -> str:
        """What messages call it."""
        return self.title or self.slug

    @property
    def wording(self) -> Wording:
        return Wording(self.language, self.strings)

    @property
    def suggests(self) -> bool:
        """Whether annotators see a classifier's suggestions."""
        return self.active_learning is not None and self.active_learning.suggestions

    @property
    def exercises(self) -> list[Example]:
        """The units of its training and its quiz."""
        return [*self.training, *(self.quiz.units if self.quiz else ())]

    @property
    def examples(self) -> list[Example]:
        """All units with known answers, which are therefore left out of the work."""
        return [*self.exercises, *(self.checks.units if self.checks else ())]

    @property
    def all_instructions(self) -> str:
        """The instructions with those of each condition under them, as they are kept on record."""
        arms = [f"# Condition {arm.key}\n\n{arm.instructions}" for arm in self.conditions if arm.instructions]
        return "\n\n".join(filter(None, [self.instructions, *arms]))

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

    @model_validator(mode="after")
    def a_classifier_can_choose(self) -> Self:
        if self.active_learning:
            kind = kinds()[self.kind]
            main = kind.variables(self.settings)[0]
            labels = main.values if kind.shape.traits.is_label and main.shape.traits.is_label else ()
            if not 0 < len(labels) <= MOST_LABELS:
                raise Misfit(
                    f"Active learning needs a round whose first question takes one of 2 to {MOST_LABELS} labels.",
                    "active_learning",
                )
            if self.order or self.lists > 1 or any(arm.items for arm in self.conditions):
                raise Misfit(
                    "Active learning sets one order for everyone. Leave “Order” at its default, “Fixed lists” "
                    "at 1, and all conditions with the same items.",
                    "active_learning",
                )
        return self

    @model_validator(mode="after")
    def rewordings_fit(self) -> Self:
        check_rewordings(self.strings, self.language)
        return self

    @model_validator(mode="after")
    def the_sample_stays_random(self) -> Self:
        if self.sample and kinds()[self.kind].own_items(self.settings):
            raise Misfit(
                "This round asks about none of the study's items, so it has none to sample.", "sample"
            )
        if self.sample and any(arm.items for arm in self.conditions):
            raise Misfit("A round with a sample needs all conditions to have the same items.", "sample")
        if self.sample and self.active_learning:
            raise Misfit("Active learning picks the items, so they would be no random sample.", "sample")
        return self

    @model_validator(mode="after")
    def what_is_measured_is_scored(self) -> Self:
        kind, by_reliability = kinds()[self.kind], self.closing and self.closing.reliability
        if not (self.repeats or by_reliability) or kind.shape.traits.is_free_text:
            return self
        if all(one.shape.traits.is_free_text for one in kind.variables(self.settings)):
            if self.repeats:
                raise Misfit("People only write in this round, so two answers cannot be compared.", "repeats")
            raise Misfit(
                "People only write in this round, so it has no reliability to close at.",
                "closing",
                "reliability",
            )
        return self

    @model_validator(mode="after")
    def has_columns_to_show(self) -> Self:
        if self.show and kinds()[self.kind].own_items(self.settings):
            raise Misfit("This round takes none of the study's items, so it has no columns to show.", "show")
        return self

    @field_validator("show")
    @classmethod
    def distinct_columns(cls, columns: list[str]) -> list[str]:
        section.require_distinct(columns, "column")
        return columns

    @field_validator("kind")
    @classmethod
    def known_kind(cls, name: str) -> str:
        if name not in kinds():
            raise ValueError(f"Unknown kind “{name}”. {section.suggestion(name, kinds())}")
        return name

    @field_validator("conditions")
    @classmethod
    def distinct_conditions(cls, conditions: list[Condition]) -> list[Condition]:
        section.require_distinct([condition.key for condition in conditions], "condition")
        return conditions

    @field_validator("settings", mode="before")
    @classmethod
    def settings_of_the_kind(cls, settings: Any, info: ValidationInfo) -> Section:
        if "kind" not in info.data:
            return Section()
        return kinds()[info.data["kind"]].Settings.model_validate(settings)


class StudyDocument(Section):
    version: int = Field(FORMAT_VERSION, description="The version of this format.")
    slug: Slug = Field(description="The study's name in addresses: small letters, digits, - and _.")
    title: Line = editable("", "What participants and researchers read. By default, the slug.")
    description: Markdown = editable("", "What the study is about, for its members and its datasets.")
    recruitment: Recruitment = Field(
        default_factory=Recruitment, description="Where participants come from, and their completion codes."
    )
    warning: Markdown = editable("", "A content warning, which is the first thing that participants see.")
    consent: Consent | None = Field(None, description="What people agree to before they take part.")
    questionnaire: Questions = Field(
        default_factory=list, description="Asked once of each person. The answers become their attributes."
    )
    screening: list[Requirement] = Field(
        default_factory=list, max_length=50, description="Whoever misses one of these is screened out."
    )
    debriefing: Markdown = editable("", "What participants read at the end.")
    rounds: list[RoundDocument] = Field(default_factory=list, max_length=MAX_ROUNDS, description="The tasks.")

    @field_validator("version")
    @classmethod
    def known_version(cls, version: int) -> int:
        if version != FORMAT_VERSION:
            raise ValueError(f"This Standpoint reads version {FORMAT_VERSION} of the study document.")
        return version

    @field_validator("questionnaire")
    @classmethod
    def conditions_are_sound(cls, asked: Questions) -> Questions:
        return check_conditions(asked)

    @model_validator(mode="after")
    def distinct_rounds(self) -> Self:
        section.require_distinct([round.slug for round in self.rounds], "short name of a round")
        return self

    @model_validator(mode="after")
    def rounds_lead_onward(self) -> Self:
        slugs = [round.slug for round in self.rounds]
        for index, round in enumerate(self.rounds):
            if round.then and round.then not in slugs[index + 1 :]:
                message = f"The round “{round.name}” leads to “{round.then}”, which is no later round."
                raise Misfit(message, "rounds", index, "then")
        return self

    @model_validator(mode="after")
    def budgets_are_in_rewards(self) -> Self:
        pay = self.recruitment.pay
        for index, round in enumerate(self.rounds):
            budget = round.closing.cents if round.closing else None
            if budget and not (pay and pay.reward_cents <= budget):
                message = (
                    f"The round “{round.name}” has a budget of money, which must cover at least one reward. "
                    "Set the study's “Pay”, or raise this cost."
                )
                raise Misfit(message, "rounds", index, "closing", "cents")
        return self

    @model_validator(mode="after")
    def one_set_of_conditions(self) -> Self:
        named = [{arm.key for arm in round.conditions} for round in self.rounds]
        first = next(filter(None, named), None)
        for index, keys in enumerate(named):
            if keys and keys != first:
                message = "A person stays in one condition, so all rounds must name the same conditions."
                raise Misfit(message, "rounds", index, "conditions")
        return self
