"""A follow-up question has gold only where the gold of its condition leads to it."""

from collections.abc import Iterable, Sequence

from gold.shapes import QuestionResult, RuleResult
from studies.kinds import Variable
from studies.kinds.follow_ups import is_among


def set_hidden_aside(variables: Sequence[Variable], rulings: Iterable[RuleResult]) -> None:
    """The questions are in their order, so one that follows a hidden one is hidden too."""
    follow_ups = [one for one in variables if one.shown_if]
    scales = {one.key for one in variables if one.level != "nominal"}
    for ruling in rulings if follow_ups else ():
        for one in follow_ups:
            conditions = one.shown_if.items()
            if not all(
                _leads_on(ruling.questions.get(key), given, key in scales) for key, given in conditions
            ):
                ruling.hidden[one.key] = ruling.questions.pop(one.key, QuestionResult())


def _leads_on(outcome: QuestionResult | None, allowed: Sequence[str], on_a_scale: bool) -> bool:
    """Tied ratings have no label, and yet their mean is gold. There it is enough that most of them lead on."""
    if outcome and outcome.label is None and on_a_scale:
        return 2 * sum(outcome.votes[value] for value in allowed) > outcome.votes.total()
    return outcome is not None and is_among(outcome.label, allowed)
