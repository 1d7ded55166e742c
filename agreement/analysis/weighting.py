"""Weighting a report on opinions to a population, for rounds and files alike."""

from collections.abc import Mapping, Sequence

from agreement import stats
from agreement.analysis.answers import Answers, refusing
from agreement.analysis.options import Shares
from agreement.stats.results import ReportData
from studies.errors import Refusal
from studies.kinds import Shape

Attributes = Mapping[str, Mapping[str, str]]
"""By attribute and annotator: their value."""


def require_votes(shape: Shape) -> None:
    if not shape.traits.can_be_weighted:
        raise Refusal("Only agree or disagree answers can be weighted to a population.")


def require_weights(people: Sequence[str], shares: Shares, attributes: Attributes) -> None:
    """Refuses shares that no weights of these people can give."""
    from agreement.stats.groups.raking import rake

    with refusing():
        rake(people, shares, attributes)


def weighted(report: ReportData, answers: Answers, shares: Shares, attributes: Attributes) -> ReportData:
    require_votes(answers.shape)
    with refusing():
        return stats.weight_to_population(report, *answers.votes(), shares=shares, attributes=attributes)
