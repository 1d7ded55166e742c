"""The `elicit` kind: people write assertions on a topic."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, Self, get_args

from pydantic import Field, ModelWrapValidatorHandler, model_validator

from studies.documents.section import Key, Line, Section, editable
from studies.errors import Refusal
from studies.kinds import Kind, Row, Shape, ShownItem, Value, Variable, require_keys
from studies.kinds.respondents import Respondent

Hint = Literal["self_contained", "hedge", "first_person", "pronoun"]

SIMULATED_CLAIMS = (
    "should be decided by a public vote",
    "costs more than it brings",
    "makes daily life safer",
    "is a matter of personal freedom",
    "needs stricter rules",
    "helps those who have least",
    "gets too much attention",
    "should be taught in schools",
    "divides neighbours",
    "will matter more in ten years",
)
SIMULATED_SETTINGS = ("in cities", "for the young", "in the long run", "in small towns", "for families")


class Prompt(Section):
    """One thing to write about. A bare phrase stands for a prompt with that topic."""

    topic: Key = Field(description="What the assertions are about. Accepted ones carry it as their topic.")
    text: Line = Field("", description="What participants are asked. By default, to write about the topic.")
    required: bool = Field(
        True, description="Whether every field must be filled. If not, any may stay empty."
    )

    @model_validator(mode="wrap")
    @classmethod
    def accept_bare_topic(cls, data: Any, handler: ModelWrapValidatorHandler["Prompt"]) -> "Prompt":
        return handler(data if isinstance(data, dict | Prompt) else {"topic": data})


class ElicitSettings(Section):
    prompts: list[Prompt] = Field(
        min_length=1, max_length=200, description="What to write about. Each prompt is one screen."
    )
    count: int = Field(5, ge=1, le=20, description="Assertions that each person writes for a prompt.")
    min_length: int = Field(10, ge=1, le=1000, description="The fewest characters in an assertion.")
    max_length: int = Field(300, ge=20, le=2000, description="The most characters in an assertion.")
    guidance: Line = editable("", "Replaces the usual advice above the fields.")
    hints: list[Hint] = editable(
        list(get_args(Hint)), "What the screen points out while people type. A hint never blocks an answer."
    )

    @model_validator(mode="after")
    def has_room(self) -> Self:
        if self.min_length >= self.max_length:
            raise ValueError("The fewest characters must be fewer than the most.")
        return self


class Elicit(Kind[ElicitSettings]):
    name = "elicit"
    title = "Write assertions"
    Settings = ElicitSettings
    shape = Shape.TEXTS
    extendable = False

    def own_items(self, settings: ElicitSettings) -> list[ShownItem]:
        return [
            ShownItem(id=f"prompt-{number}", text=prompt.text or prompt.topic, topic=prompt.topic)
            for number, prompt in enumerate(settings.prompts, 1)
        ]

    def answers_per_unit(self, settings: ElicitSettings) -> int:
        return settings.count

    def present(self, settings: ElicitSettings) -> dict[str, Any]:
        return {**settings.model_dump(exclude={"prompts"}), "optional": self._optional(settings)}

    def _optional(self, settings: ElicitSettings) -> list[str]:
        """The ids of the prompts that people may leave unanswered."""
        prompts = zip(self.own_items(settings), settings.prompts, strict=True)
        return [item["id"] for item, prompt in prompts if not prompt.required]

    def gist(self, settings: ElicitSettings, value: Value) -> Value:
        return {}

    def validate(self, settings: ElicitSettings, items: Sequence[ShownItem], value: Value) -> Value:
        require_keys(value, ["assertions"])
        given = value.get("assertions")
        fewest = 0 if items[0]["id"] in self._optional(settings) else settings.count
        if not isinstance(given, list) or not fewest <= len(given) <= settings.count:
            raise Refusal(f"“assertions” must be a list of {settings.count}{'' if fewest else ' at most'}.")
        assertions = [_checked(settings, number, one) for number, one in enumerate(given, 1)]
        first: dict[str, int] = {}
        for number, assertion in enumerate(assertions, 1):
            if (earlier := first.setdefault(assertion["text"].lower(), number)) != number:
                raise Refusal(f"Assertion {number} repeats assertion {earlier}.")
        return {"assertions": assertions}

    def variables(self, settings: ElicitSettings) -> list[Variable]:
        numbers = tuple(str(number) for number in range(1, settings.count + 1))
        names = tuple(f"Assertion {number} was pasted" for number in numbers)
        return [
            Variable("assertion", Shape.TEXTS),
            Variable("pasted", Shape.FLAGS, values=numbers, names=names),
        ]

    def flatten(self, settings: ElicitSettings, ids: Sequence[str], value: Value) -> Iterator[Row]:
        for number, assertion in enumerate(value["assertions"], 1):
            yield ids[0], "assertion", assertion["text"]
            if assertion["pasted"]:
                yield ids[0], "pasted", str(number)

    def simulate(self, settings: ElicitSettings, items: Sequence[ShownItem], respondent: Respondent) -> Value:
        topic = items[0].get("topic", items[0]["text"])
        claims = [f"{claim} {setting}" for claim in SIMULATED_CLAIMS for setting in SIMULATED_SETTINGS]
        texts = [f"The issue of {topic} {claim}." for claim in respondent.rng.sample(claims, settings.count)]
        fitted = [
            text
            if settings.min_length <= len(text) <= settings.max_length
            else f"Simulated text {number}".ljust(settings.min_length, ".")
            for number, text in enumerate(texts, 1)
        ]
        return {"assertions": [{"text": text, "pasted": False} for text in fitted]}


def _checked(settings: ElicitSettings, number: int, assertion: Any) -> Value:
    require_keys(assertion, ("text", "pasted"), "assertion")
    text, pasted = assertion.get("text"), assertion.get("pasted", False)
    if not isinstance(text, str) or not settings.min_length <= len(text.strip()) <= settings.max_length:
        raise Refusal(
            f"Assertion {number} must be a text of {settings.min_length} to {settings.max_length} characters."
        )
    if not isinstance(pasted, bool):
        raise Refusal(f"“pasted” of assertion {number} must be true or false.")
    return {"text": text.strip(), "pasted": pasted}
