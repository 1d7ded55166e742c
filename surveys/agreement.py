"""The `agreement` kind: does the person agree with an assertion?"""

from collections.abc import Iterator, Sequence
from typing import Any

from studies.documents.section import Line, Section, editable
from studies.errors import Refusal
from studies.kinds import Kind, Shape, ShownItem, Value, Variable, require_keys
from studies.respondents import Respondent

VOTE = Variable(
    "agree", Shape.VOTES, values=("agree", "disagree", "pass"), names=("Agree", "Disagree", "Pass")
)


class AgreementSettings(Section):
    question: Line = editable("", "Replaces the usual question.")


class Agreement(Kind[AgreementSettings]):
    name = "agreement"
    title = "Agree or disagree"
    Settings = AgreementSettings
    shape = Shape.VOTES
    order = "random"

    def validate(self, settings: AgreementSettings, items: Sequence[ShownItem], value: Value) -> Value:
        require_keys(value, ["agree"])
        if not isinstance(value.get("agree"), bool):
            raise Refusal("“agree” must be true or false.")
        return value

    def variables(self, settings: AgreementSettings) -> list[Variable]:
        return [VOTE]

    def flatten(
        self, settings: AgreementSettings, ids: Sequence[str], value: Value
    ) -> Iterator[tuple[str, str, Any]]:
        yield ids[0], VOTE.key, "agree" if value["agree"] else "disagree"

    def simulate(
        self, settings: AgreementSettings, items: Sequence[ShownItem], respondent: Respondent
    ) -> Value:
        return {"agree": simulate_vote(items[0]["id"], respondent)}


def simulate_vote(item: str, respondent: Respondent) -> bool:
    """People agree with what appeals to everyone, and with what is on their side."""
    if not respondent.careful():
        return respondent.rng.random() < 0.5
    return (
        respondent.perceive(item, "appeal") + 1.5 * respondent.leaning * respondent.perceive(item, "side") > 0
    )
