"""The `agreement` kind: does the person agree with an assertion? `bws` can ask for such votes too."""

from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import Field

from studies.documents.section import Line, Section, editable
from studies.errors import Refusal
from studies.judgments import Judgments
from studies.kinds import Kind, Row, Shape, ShownItem, Value, Variable, require_keys
from studies.kinds.adoption import Adopted, without_further_questions
from studies.kinds.respondents import Respondent

VOTE = Variable(
    "agree", Shape.VOTES, values=("agree", "disagree", "pass"), names=("Agree", "Disagree", "Pass")
)
OBSERVED = {True: "agree", False: "disagree", None: "pass"}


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

    def flatten(self, settings: AgreementSettings, ids: Sequence[str], value: Value) -> Iterator[Row]:
        yield ids[0], VOTE.key, OBSERVED[value["agree"]]

    def simulate(
        self, settings: AgreementSettings, items: Sequence[ShownItem], respondent: Respondent
    ) -> Value:
        return {"agree": simulate_vote(items[0]["id"], respondent, may_pass=settings.allow_pass)}


def require_vote(votes: dict[str, Any], key: str, what: str, *, may_pass: bool = False) -> bool | None:
    """The vote under this key. A pass is a null that was sent, never a key that was forgotten."""
    if isinstance(votes.get(key), bool) or (may_pass and key in votes and votes[key] is None):
        return votes[key]
    raise Refusal(f"{what} must be true or false{', or null to pass' if may_pass else ''}.")


def simulate_vote(item: str, respondent: Respondent, *, may_pass: bool = False) -> bool | None:
    """People agree with what appeals to everyone and with what is on their side, and pass when torn."""
    if not respondent.careful():
        return respondent.rng.random() < 0.5
    pull = respondent.perceive(item, "appeal") + 1.5 * respondent.leaning * respondent.perceive(item, "side")
    return None if may_pass and abs(pull) < 0.1 else pull > 0
