"""A person's own view of an assertion, which `agreement` and `bws` both ask for."""

from typing import Any

from studies.errors import Refusal
from studies.kinds import Shape, Variable
from studies.kinds.respondents import Respondent

VOTE = Variable(
    "agree", Shape.VOTES, values=("agree", "disagree", "pass"), names=("Agree", "Disagree", "Pass")
)
OBSERVED = {True: "agree", False: "disagree", None: "pass"}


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
