"""The `rating` kind: one or more questions about a text, or about a pair of texts."""

from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import Field, field_validator

from studies.documents.section import Line, Section
from studies.kinds import Kind, Shape, ShownItem, Value, Variable, require_keys
from studies.questions import Questions, Text, check_answers, flatten_answers, without_free_text
from studies.respondents import Respondent


class RatingSettings(Section):
    questions: Questions = Field(description="What is asked about each item, from top to bottom.")
    target: Line = Field(
        "", description="What {target} stands for in a question. An item's own target comes first."
    )

    @field_validator("questions")
    @classmethod
    def something_is_rated(cls, questions: Questions) -> Questions:
        if all(isinstance(question, Text) for question in questions):
            raise ValueError("A rating needs at least one question of the type choice, scale or number.")
        return questions


class Rating(Kind[RatingSettings]):
    name = "rating"
    title = "Rating"
    Settings = RatingSettings
    shape = Shape.LABELS
    shows_thread = True

    def present(self, settings: RatingSettings) -> dict[str, Any]:
        return {
            "target": settings.target,
            "questions": [question.present() for question in settings.questions],
        }

    def target(self, settings: RatingSettings) -> str:
        return settings.target

    def validate(self, settings: RatingSettings, items: Sequence[ShownItem], value: Value) -> Value:
        require_keys(value, [question.key for question in settings.questions])
        return check_answers(settings.questions, value)

    def gist(self, settings: RatingSettings, value: Value) -> Value:
        return without_free_text(settings.questions, value)

    def variables(self, settings: RatingSettings) -> list[Variable]:
        variables = [question.variable() for question in settings.questions]
        return sorted(variables, key=lambda variable: variable.shape == Shape.TEXTS)

    def flatten(
        self, settings: RatingSettings, ids: Sequence[str], value: Value
    ) -> Iterator[tuple[str, str, Any]]:
        return flatten_answers(settings.questions, ids[0], value)

    def simulate(self, settings: RatingSettings, items: Sequence[ShownItem], respondent: Respondent) -> Value:
        return {
            question.key: question.simulate(items[0]["id"], respondent) for question in settings.questions
        }
