"""The question about a whole text's stance, which `stance` and `spans` both ask."""

from typing import Any

from pydantic import Field

from studies.documents.options import Option, Options, present_options
from studies.documents.section import Line, Section, editable
from studies.kinds import Shape, Variable
from studies.kinds.respondents import Respondent


class OverallStance(Section):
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

    def simulate(self, item: str, respondent: Respondent) -> str:
        return respondent.choose(item, "stance", [label.key for label in self.labels])
