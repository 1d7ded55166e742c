"""The `rating` kind: one or more questions about a text, or about a pair of texts."""

from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import Field, field_validator

from annotate.adopting import as_numbers, question_for, question_for_sets, usual_level, with_further_questions
from studies.documents.section import Line, Section
from studies.judgments import MAIN, Judgments
from studies.kinds import Kind, Row, Shape, ShownItem, Value, Variable, questions, require_keys
from studies.kinds.adoption import Adopted
from studies.kinds.questions import Questions, Text
from studies.kinds.respondents import Respondent


class RatingSettings(Section):
    questions: Questions = Field(
        description="What is asked about each item, from top to bottom. With text questions alone, nothing is scored."
    )
    target: Line = Field(
        "", description="What {target} stands for in a question. An item's own target comes first."
    )

    @field_validator("questions")
    @classmethod
    def something_is_asked(cls, asked: Questions) -> Questions:
        if not asked:
            raise ValueError("A rating needs at least one question.")
        return questions.check_conditions(asked)


class Rating(Kind[RatingSettings]):
    name = "rating"
    title = "Rating"
    Settings = RatingSettings
    shape = Shape.LABELS
    reads = "labels"
    shows_thread = True

    def present(self, settings: RatingSettings) -> dict[str, Any]:
        return {
            "target": settings.target,
            "questions": [question.present() for question in settings.questions],
        }

    def target(self, settings: RatingSettings) -> str:
        return settings.target

    def answer_schema(self, settings: RatingSettings, items: Sequence[ShownItem]) -> dict[str, Any] | None:
        """With text alone, there is nothing on which a model could be compared with people."""
        scored = any(not isinstance(question, Text) for question in settings.questions)
        return questions.answers_schema(settings.questions) if scored else None

    def fit(self, judgments: Judgments) -> int:
        """Unless a level is chosen, two or three numbers are likelier codes for categories than a scale."""
        if MAIN in judgments.sets:
            return 2
        if level := judgments.layout.level:
            return 0 if level == "nominal" else 2
        return 2 if len(as_numbers(judgments.layout.labels or judgments.labels)) > 3 else 0

    def adopt(self, judgments: Judgments) -> Adopted:
        offered = judgments.layout.labels or ()
        if MAIN in judgments.sets:
            level: str = "nominal"
            question, answers = question_for_sets(judgments, MAIN, offered)
        else:
            level = judgments.layout.level or usual_level(offered or judgments.labels)
            question, answers = question_for(judgments.labels, level, offered)
        further, values = with_further_questions(judgments, "rating", answers, level)
        return Adopted({"questions": [{"key": "rating", **question}, *further]}, values)

    def validate(self, settings: RatingSettings, items: Sequence[ShownItem], value: Value) -> Value:
        require_keys(value, [question.key for question in settings.questions])
        return questions.check_answers(settings.questions, value)

    def gist(self, settings: RatingSettings, value: Value) -> Value:
        return questions.without_free_text(settings.questions, value)

    def completed(
        self, settings: RatingSettings, items: Sequence[ShownItem], parts: Value, respondent: Respondent
    ) -> Value:
        return questions.complete_answers(settings.questions, items[0]["id"], parts, respondent)

    def variables(self, settings: RatingSettings) -> list[Variable]:
        variables = [question.variable() for question in settings.questions]
        return sorted(variables, key=lambda variable: variable.shape.traits.is_free_text)

    def flatten(self, settings: RatingSettings, ids: Sequence[str], value: Value) -> Iterator[Row]:
        return questions.flatten_answers(settings.questions, ids[0], value)

    def simulate(self, settings: RatingSettings, items: Sequence[ShownItem], respondent: Respondent) -> Value:
        return questions.simulate_answers(settings.questions, items[0]["id"], respondent)
