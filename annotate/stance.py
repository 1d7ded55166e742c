"""The `stance` kind: one label per text towards a target, and any further questions."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from pydantic import Field, ValidationInfo, field_validator

from annotate.adopting import with_further_questions
from studies.documents.options import Option, Options, options_schema, present_options, require_option
from studies.documents.section import Line, Section, editable
from studies.judgments import MAIN, Judgments
from studies.kinds import Kind, Row, Shape, ShownItem, Value, Variable, questions, require_keys
from studies.kinds.adoption import Adopted, labels_among
from studies.kinds.questions import Choice, Question, Questions
from studies.kinds.respondents import Respondent


class OverallStance(Section):
    # The question about a whole text, which `spans` asks too.
    target: Line = Field("", description="What the stance is towards. An item's own target comes first.")
    question: Line = editable("", "Replaces the usual question. {target} stands for the target.")
    labels: Options = Field(
        [Option(key="favor"), Option(key="against"), Option(key="none")],
        description="The stances to choose from.",
    )

    def present(self) -> dict[str, Any]:
        return {"target": self.target, "question": self.question, "labels": present_options(self.labels)}

    def variable(self) -> Variable:
        return Variable.of_options("stance", Shape.LABELS, self.labels)

    def with_stance(self, further: Sequence[Question]) -> list[Question]:
        return [Choice(key="stance", options=self.labels), *further]

    def simulate(self, item: str, respondent: Respondent) -> str:
        return respondent.choose(item, "stance", [label.key for label in self.labels])


def check_further_questions(asked: Questions, info: ValidationInfo) -> Questions:
    if any(question.key == "stance" for question in asked):
        raise ValueError("The key “stance” belongs to the main question.")
    if "labels" not in info.data:
        return asked
    return questions.check_conditions(asked, Variable.of_options("stance", Shape.LABELS, info.data["labels"]))


class StanceSettings(OverallStance):
    questions: Questions = Field(default_factory=list, description="Further questions on the same screen.")

    @field_validator("questions")
    @classmethod
    def follow_the_stance(cls, asked: Questions, info: ValidationInfo) -> Questions:
        return check_further_questions(asked, info)


class Stance(Kind[StanceSettings]):
    name = "stance"
    title = "Stance"
    Settings = StanceSettings
    shape = Shape.LABELS
    reads = "labels"
    shows_thread = True
    label_fields: ClassVar = {"stance": ("labels",)}

    def present(self, settings: StanceSettings) -> dict[str, Any]:
        return {**settings.present(), "questions": [question.present() for question in settings.questions]}

    def target(self, settings: StanceSettings) -> str:
        return settings.target

    def answer_schema(self, settings: StanceSettings, items: Sequence[ShownItem]) -> dict[str, Any]:
        question = settings.question or "What is the author's stance, towards {target} if there is one?"
        return questions.answers_schema(
            settings.questions, stance={"description": question, **options_schema(settings.labels)}
        )

    def adopt(self, judgments: Judgments) -> Adopted:
        further, values = with_further_questions(judgments, "stance", judgments.labels)
        several = MAIN in judgments.sets
        labels = labels_among(judgments.labels, None if several else judgments.layout.labels)
        warning = "A stance is one label, so each set of labels counts as one. A round of “rating” keeps them apart."
        return Adopted({"labels": labels, "questions": further}, values, [warning] * several)

    def validate(self, settings: StanceSettings, items: Sequence[ShownItem], value: Value) -> Value:
        require_keys(value, ["stance", *(question.key for question in settings.questions)])
        stance = require_option(value.get("stance"), settings.labels, "stance label")
        return questions.check_answers(settings.questions, value, stance=stance)

    def gist(self, settings: StanceSettings, value: Value) -> Value:
        return questions.without_free_text(settings.questions, value)

    def completed(
        self, settings: StanceSettings, items: Sequence[ShownItem], parts: Value, respondent: Respondent
    ) -> Value:
        return questions.complete_answers(
            settings.with_stance(settings.questions), items[0]["id"], parts, respondent
        )

    def variables(self, settings: StanceSettings) -> list[Variable]:
        return [settings.variable(), *(question.variable() for question in settings.questions)]

    def flatten(self, settings: StanceSettings, ids: Sequence[str], value: Value) -> Iterator[Row]:
        yield ids[0], "stance", value["stance"]
        yield from questions.flatten_answers(settings.questions, ids[0], value)

    def simulate(self, settings: StanceSettings, items: Sequence[ShownItem], respondent: Respondent) -> Value:
        item = items[0]["id"]
        stance = settings.simulate(item, respondent)
        return questions.simulate_answers(settings.questions, item, respondent, stance=stance)
