"""Question types: one choice or several, a scale, a number and free text."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from studies.documents.options import (
    Option,
    Options,
    distinct_options,
    options_schema,
    present_options,
    require_option,
)
from studies.documents.section import Key, Line, Misfit, Section, Word, as_list, editable, require_distinct
from studies.errors import Refusal
from studies.kinds import Level, Row, Shape, Value, Variable, object_schema
from studies.kinds.follow_ups import (
    condition_in_words,
    is_among,
    is_shown,
    prerequisites,
    require_sound_conditions,
)
from studies.kinds.respondents import Respondent
from studies.languages.phrases import Phrase, phrase

MAX_SCALE_POINTS = 101
MAX_MAGNITUDE = 1e15


class BaseQuestion(Section):
    key: Word = Field(description="The question's name in answers and exports.")
    text: Line = editable("", "What participants read. By default, the key.")
    required: bool = Field(True, description="Whether the question must be answered.")
    allow_decline: bool = Field(False, description="Offer “Prefer not to say”, which is stored as null.")
    show_if: dict[Key, Annotated[list[Key], BeforeValidator(as_list)]] = Field(
        default_factory=dict,
        max_length=20,
        description="Ask it only if each earlier question named here got one of these answers, as in "
        "{stance: [favor, against]}. Otherwise it is left out of the answer.",
    )

    @property
    def wording(self) -> str:
        """What messages call it."""
        return self.text or self.key

    def present(self) -> dict[str, Any]:
        return {**self.model_dump(), "text": self.text or self.key.replace("_", " ").capitalize()}

    def variable(self) -> Variable:
        return replace(self._variable(), shown_if={key: tuple(one) for key, one in self.show_if.items()})

    def _variable(self) -> Variable:
        raise NotImplementedError


class Choice(BaseQuestion):
    type: Literal["choice"] = Field("choice", description="One of several options.")
    options: Options = Field(description="What there is to choose from.")
    ordered: bool = Field(False, description="The options run from least to most.")
    equidistant: bool = Field(False, description="Ordered options are equally far apart: the interval level.")

    def present(self) -> dict[str, Any]:
        return {**super().present(), "options": present_options(self.options)}

    def answer_schema(self) -> dict[str, Any]:
        return options_schema(self.options)

    def check(self, value: Any) -> str:
        return require_option(value, self.options, f"answer to “{self.key}”")

    def _variable(self) -> Variable:
        level: Level = "nominal" if not self.ordered else "interval" if self.equidistant else "ordinal"
        return Variable.of_options(self.key, Shape.LABELS, self.options, level)

    def simulate(self, item: str, respondent: Respondent) -> str:
        return respondent.choose(item, self.key, [option.key for option in self.options])


class Checkbox(Option):
    """One thing to tick. A bare word stands for an option with that key."""

    exclusive: bool = Field(False, description="It cannot be ticked with any other, as “None of these”.")


class Multiple(BaseQuestion):
    type: Literal["multiple"] = Field("multiple", description="All of the options that apply.")
    options: Annotated[list[Checkbox], AfterValidator(distinct_options)] = Field(
        min_length=2, max_length=100, description="What there is to tick."
    )
    min: int = Field(1, ge=0, description="The fewest options to tick. With 0, ticking nothing is an answer.")
    max: int | None = Field(None, ge=1, description="The most options to tick. By default, all.")

    @model_validator(mode="after")
    def can_be_answered(self) -> Self:
        if self.max is not None and self.min > self.max:
            raise Misfit("The fewest options to tick must not be more than the most.", "min")
        if max(self.min, 1) > (combinable := sum(not option.exclusive for option in self.options)):
            if not combinable:
                raise Misfit("Every option is exclusive. Make this a question with one choice.", "options")
            raise Misfit(f"Nobody can tick {self.min} options: only {combinable} can be combined.", "min")
        return self

    def present(self) -> dict[str, Any]:
        return {**super().present(), "options": present_options(self.options)}

    def answer_schema(self) -> dict[str, Any]:
        alone = [f"“{option.key}” stands alone." for option in self.options if option.exclusive]
        return {
            "type": "array",
            "items": options_schema(self.options) | ({"description": " ".join(alone)} if alone else {}),
            "uniqueItems": True,
            "minItems": min(self.min, 1) if alone else self.min,
            "maxItems": self.max or len(self.options),
        }

    def check(self, value: Any) -> list[str]:
        """The keys in the options' order. An exclusive option is a whole answer, whatever the limits."""
        if not isinstance(value, list | tuple) or len(value) > len(self.options):
            raise Refusal(f"The answer to “{self.key}” must be a list of its options' keys, each once.")
        keys = {require_option(key, self.options, f"answer to “{self.key}”") for key in value}
        if len(keys) < len(value):
            raise Refusal(f"The answer to “{self.key}” names an option twice.")
        ticked = [option for option in self.options if option.key in keys]
        alone = next((option for option in ticked if option.exclusive), None)
        if alone and len(ticked) > 1:
            raise Refusal(phrase("answerAlone", answer=alone.shown_name, question=self.wording))
        if not alone and len(ticked) < self.min:
            raise Refusal(phrase("answerFew", min=self.min, question=self.wording))
        if self.max is not None and len(ticked) > self.max:
            raise Refusal(phrase("answerMany", max=self.max, question=self.wording))
        return [option.key for option in ticked]

    def _variable(self) -> Variable:
        alone = tuple(option.key for option in self.options if option.exclusive)
        plain = Variable.of_options(self.key, Shape.SETS, self.options)
        return replace(plain, exclusive=alone, fewest=self.min, most=self.max)

    def simulate(self, item: str, respondent: Respondent) -> list[str]:
        free = [option.key for option in self.options if not option.exclusive]
        alone = [option.key for option in self.options if option.exclusive]
        ticked = respondent.tick(item, self.key, free)
        if not ticked and alone:
            return alone[:1]
        ticked += [key for key in free if key not in ticked][: max(self.min - len(ticked), 0)]
        return [key for key in free if key in ticked[: self.max]]


class Scale(BaseQuestion):
    type: Literal["scale"] = Field("scale", description="A point on a scale of whole numbers.")
    min: int = Field(1, description="The lowest point.")
    max: int = Field(5, description="The highest point.")
    min_label: Line = editable("", "What the lowest point means.")
    max_label: Line = editable("", "What the highest point means.")
    level: Literal["ordinal", "interval"] = Field(
        "ordinal", description="Whether agreement goes by the order of the points, or by their distances."
    )

    @model_validator(mode="after")
    def has_points(self) -> Self:
        if not 2 <= self.max - self.min + 1 <= MAX_SCALE_POINTS:
            raise ValueError(
                f"A scale has 2 to {MAX_SCALE_POINTS} points, from the lowest up to the highest."
            )
        return self

    def answer_schema(self) -> dict[str, Any]:
        ends = [
            f"{point}: {name}"
            for point, name in ((self.min, self.min_label), (self.max, self.max_label))
            if name
        ]
        return {"type": "integer", "minimum": self.min, "maximum": self.max} | (
            {"title": "; ".join(ends)} if ends else {}
        )

    def check(self, value: Any) -> int:
        if type(value) is not int or not self.min <= value <= self.max:
            raise Refusal(phrase("answerWhole", question=self.wording, min=self.min, max=self.max))
        return value

    def _variable(self) -> Variable:
        points = tuple(str(point) for point in range(self.min, self.max + 1))
        return Variable(self.key, Shape.LABELS, self.level, points, points)

    def simulate(self, item: str, respondent: Respondent) -> int:
        return round(_within(self.min, self.max, respondent.perceive(item, self.key)))


class Number(BaseQuestion):
    type: Literal["number"] = Field("number", description="A number that is typed in.")
    min: float | None = Field(None, description="The smallest number allowed.")
    max: float | None = Field(None, description="The largest number allowed.")
    level: Literal["ordinal", "interval", "ratio"] = Field(
        "interval",
        description="Whether agreement goes by the numbers' order, their distances or their ratios.",
    )

    @model_validator(mode="after")
    def has_room(self) -> Self:
        if self.min is not None and self.max is not None and self.min >= self.max:
            raise ValueError("The lowest number must be less than the highest.")
        return self

    def answer_schema(self) -> dict[str, Any]:
        ends = {"minimum": self.min, "maximum": self.max}
        return {"type": "number"} | {name: end for name, end in ends.items() if end is not None}

    def check(self, value: Any) -> float:
        if type(value) not in (int, float) or not abs(value) < MAX_MAGNITUDE:
            raise Refusal(
                Phrase.of(
                    f"The answer to “{self.key}” must be a number.", "answerNumber", question=self.wording
                )
            )
        if self.min is not None and value < self.min:
            raise Refusal(phrase("answerLow", question=self.wording, min=self.min))
        if self.max is not None and value > self.max:
            raise Refusal(phrase("answerHigh", question=self.wording, max=self.max))
        return value

    def _variable(self) -> Variable:
        return Variable(self.key, Shape.LABELS, self.level)

    def simulate(self, item: str, respondent: Respondent) -> float:
        low = self.min if self.min is not None else min(0.0, (self.max or 100) - 100)
        high = self.max if self.max is not None else low + 100
        return _within(low, high, round(respondent.perceive(item, self.key), 2))


class Text(BaseQuestion):
    type: Literal["text"] = Field("text", description="Free text, which is exported and never scored.")
    max_length: int = Field(2000, ge=1, le=20_000, description="The most characters allowed.")

    def answer_schema(self) -> dict[str, Any]:
        return {"type": "string", "maxLength": self.max_length}

    def check(self, value: Any) -> str:
        if not isinstance(value, str) or len(value) > self.max_length:
            raise Refusal(
                Phrase.of(
                    f"The answer to “{self.key}” must be a text of {self.max_length} characters at most.",
                    "answerLong",
                    question=self.wording,
                    count=self.max_length,
                )
            )
        if self.required and not value.strip():
            raise _unanswered(self)
        return value

    def _variable(self) -> Variable:
        return Variable(self.key, Shape.TEXTS)

    def simulate(self, item: str, respondent: Respondent) -> str:
        return "A simulated answer."[: self.max_length]


Question = Annotated[Choice | Multiple | Scale | Number | Text, Field(discriminator="type")]


def _distinct(questions: list[Question]) -> list[Question]:
    require_distinct([question.key for question in questions], "question key")
    return questions


Questions = Annotated[list[Question], Field(max_length=100), AfterValidator(_distinct)]


def check_conditions(questions: list[Question], *first: Variable) -> list[Question]:
    """For the validator of a list of questions, which follow the kind's own."""
    require_sound_conditions([question.variable() for question in questions], first)
    return questions


def check_answers(questions: Sequence[Question], value: Value, **first: Any) -> Value:
    """The kind's own answers, and those to these questions.

    A declined one is null, an optional one may be absent, and one that is not shown must be.
    """
    answers: Value = first
    for question in questions:
        given = value.get(question.key)
        if question.show_if and not is_shown(question.show_if, answers):
            if given is not None:
                raise Refusal(
                    f"“{question.key}” is asked only if {condition_in_words(question.show_if)}. "
                    "Leave it out of this answer."
                )
        elif given is not None:
            answer = question.check(given)
            if not isinstance(question, Text) or given.strip():
                answers[question.key] = answer
        elif question.allow_decline and question.key in value:
            answers[question.key] = None
        elif question.required:
            raise _unanswered(question)
    return answers


def _unanswered(question: BaseQuestion) -> Refusal:
    message = f"The question “{question.key}” needs an answer."
    return Refusal(Phrase.of(message, "answerMissing", question=question.wording))


def answers_schema(questions: Sequence[Question], **first: dict[str, Any]) -> dict[str, Any]:
    """The JSON schema of the answers to these questions, after the kind's own fields."""
    fields = {one.key: {"description": _instruction(one), **one.answer_schema()} for one in questions}
    return object_schema(first | fields, [one.key for one in questions if one.show_if or not one.required])


def _instruction(question: Question) -> str:
    """In words, since few models' servers take a schema with conditions."""
    text = question.present()["text"]
    return f"{text} (Only if {condition_in_words(question.show_if)}.)" if question.show_if else text


def simulate_answers(questions: Sequence[Question], item: str, respondent: Respondent, **first: Any) -> Value:
    answers: Value = first
    for question in questions:
        if is_shown(question.show_if, answers):
            answers[question.key] = question.simulate(item, respondent)
    return answers


def complete_answers(questions: Sequence[Question], item: str, parts: Value, respondent: Respondent) -> Value:
    """These parts, with made-up answers to the other questions that are shown, chosen so that the parts are."""
    variables = [question.variable() for question in questions]
    needs = [need for key in parts for need in prerequisites(variables, key)]
    answers = dict(parts)
    for question in questions:
        if question.key not in parts and is_shown(question.show_if, answers):
            answers[question.key] = question.simulate(item, respondent)
            own = [allowed for key, allowed in needs if key == question.key]
            if not all(is_among(answers[question.key], allowed) for allowed in own):
                answers[question.key] = _meeting(question, own, respondent.rng)
    return answers


def _meeting(question: Question, conditions: Sequence[Collection[str]], rng: Random) -> Any:
    if isinstance(question, Multiple):
        ticked = {rng.choice(sorted(allowed)) for allowed in conditions}
        spare = [one.key for one in question.options if not one.exclusive and one.key not in ticked]
        lacking = question.min - len(ticked) if ticked.isdisjoint(question.variable().exclusive) else 0
        return [*sorted(ticked), *spare[: max(lacking, 0)]]
    values = question.variable().values
    chosen = rng.choice([one for one in values if all(one in allowed for allowed in conditions)] or values)
    return int(chosen) if isinstance(question, Scale) else chosen


def flatten_answers(questions: Sequence[Question], item: str, value: Value) -> Iterator[Row]:
    for question in questions:
        if (given := value.get(question.key)) is not None:
            yield item, question.key, tuple(given) if isinstance(question, Multiple) else str(given)


def without_free_text(questions: Sequence[Question], value: Value) -> Value:
    free = {question.key for question in questions if isinstance(question, Text)}
    return {key: given for key, given in value.items() if key not in free}


def _within(low: float, high: float, level: float) -> float:
    return min(high, max(low, low + (high - low) * (level + 1) / 2))
