"""The `agreement` kind: does the person agree with an assertion?"""

from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import Field

from studies.documents.section import Line, Section, editable
from studies.judgments import Judgments
from studies.kinds import Kind, Shape, ShownItem, Value, Variable, require_keys
from studies.kinds.adoption import Adopted, without_further_questions
from studies.kinds.respondents import Respondent
from surveys.votes import OBSERVED, VOTE, require_vote, simulate_vote


class AgreementSettings(Section):
    question: Line = editable("", "Replaces the usual question.")
    allow_pass: bool = Field(False, description="Offer “Pass”, which is stored as null and enters no score.")


class Agreement(Kind[AgreementSettings]):
    name = "agreement"
    title = "Agree or disagree"
    Settings = AgreementSettings
    shape = Shape.VOTES
    reads = "agreement"
    order = "random"

    def adopt(self, judgments: Judgments) -> Adopted:
        stored = {label: {"agree": vote} for vote, label in OBSERVED.items()}
        values = list(map(stored.__getitem__, judgments.labels))
        return Adopted(
            {"allow_pass": "pass" in judgments.labels}, values, without_further_questions(judgments)
        )

    def validate(self, settings: AgreementSettings, items: Sequence[ShownItem], value: Value) -> Value:
        require_keys(value, ["agree"])
        return {"agree": require_vote(value, "agree", "“agree”", may_pass=settings.allow_pass)}

    def variables(self, settings: AgreementSettings) -> list[Variable]:
        return [VOTE]

    def flatten(
        self, settings: AgreementSettings, ids: Sequence[str], value: Value
    ) -> Iterator[tuple[str, str, Any]]:
        yield ids[0], VOTE.key, OBSERVED[value["agree"]]

    def simulate(
        self, settings: AgreementSettings, items: Sequence[ShownItem], respondent: Respondent
    ) -> Value:
        return {"agree": simulate_vote(items[0]["id"], respondent, may_pass=settings.allow_pass)}
