"""Which of a round's items are disputed and how badly, and how that is kept between two searches."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from agreement.analysis.answers import Answers
from gold.shapes import NO_VALID_SET, TIE, TOO_FEW, Label, QuestionResult, RuleResult, SetResult, labelled
from gold.spans import stances_of


class Dispute(NamedTuple):
    item: str
    disagreement: float
    """From 0 to 1: how far two of its answers are apart, on average over pairs, questions and span targets."""
    unsettled: str
    """Why the rule gives no gold for all or part of it: `tie`, `below_minimum`, `outside_limits` or `flagged`."""
    labels: dict[str, Label | None]
    """The rule's, by question."""


@dataclass
class Disputes:
    """A list for each field, worst first. Every page reads them all, and rows would take five times as long."""

    items: list[str] = field(default_factory=list)
    disagreements: list[float] = field(default_factory=list)
    unsettled: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    """As JSON text."""

    @cached_property
    def _places(self) -> dict[str, int]:
        return {item: place for place, item in enumerate(self.items)}

    def get(self, item: str) -> Dispute | None:
        if (at := self._places.get(item)) is None:
            return None
        return Dispute(item, self.disagreements[at], self.unsettled[at], json.loads(self.labels[at]))


def disputes_among(answers: Answers, rulings: dict[str, RuleResult]) -> Disputes:
    rows = sorted(
        _disputes(answers, rulings), key=lambda one: (not one.unsettled, -one.disagreement, one.item)
    )
    return Disputes(*map(list, zip(*((*row[:-1], json.dumps(row.labels)) for row in rows), strict=True)))


def why_unsettled(ruling: RuleResult) -> str:
    reasons = {one.unsettled for one in (*ruling.questions.values(), *ruling.carried)}
    reasons |= {TIE if one["tied"] else TOO_FEW for one in ruling.targets if one["disputed"]}
    return (
        "flagged"
        if ruling.flagged
        else next((one for one in (TIE, TOO_FEW, NO_VALID_SET) if one in reasons), "")
    )


def _disputes(answers: Answers, rulings: dict[str, RuleResult]) -> Iterator[Dispute]:
    scales = {
        one.key: _positions(
            one.values or sorted(set(answers.values[one.key]) - {""}, key=float), bool(one.values)
        )
        for one in labelled(answers.variables)
        if one.level != "nominal"
    }
    for item, ruling in rulings.items():
        parts = [_disagreement(one, scales.get(key)) for key, one in ruling.questions.items()]
        said = [stances_of(answers.spans[row]) for row in ruling.rows] if answers.spans else []
        for target in sorted({target for one in said for target in one}):
            parts.append(_apart(Counter(one.get(target, "") for one in said), None))
        parts += [_apart(one.votes, None) for one in ruling.carried]
        overruled = any(one.overruled for one in ruling.questions.values())
        if (unsettled := why_unsettled(ruling)) or any(parts) or overruled:
            labels = {key: one.label for key, one in ruling.questions.items()}
            yield Dispute(item, round(sum(parts) / len(parts), 4), unsettled, labels)


def _positions(values: tuple[str, ...] | list[str], evenly: bool) -> dict[str, float]:
    """A scale's values, lowest first, placed between 0 and 1."""
    points = list(range(len(values))) if evenly else [float(value) for value in values]
    return {
        value: (point - points[0]) / (points[-1] - points[0] or 1)
        for value, point in zip(values, points, strict=True)
    }


def _disagreement(outcome: QuestionResult, scale: dict[str, float] | None) -> float:
    """For a set, the mean over the options that somebody ticked."""
    if not isinstance(outcome, SetResult):
        return _apart(outcome.votes, scale)
    options = [+Counter(yes=ticks, no=offers - ticks) for ticks, offers in outcome.options.values() if ticks]
    return sum(_apart(votes, None) for votes in options) / max(len(options), 1)


def _apart(votes: Counter[str], scale: dict[str, float] | None) -> float:
    total = votes.total()
    if len(votes) < 2:
        return 0
    if scale is None:
        return 1 - sum(n * (n - 1) for n in votes.values()) / (total * (total - 1))
    gaps = sum(m * n * abs(scale[one] - scale[two]) for one, m in votes.items() for two, n in votes.items())
    return gaps / (total * (total - 1))
