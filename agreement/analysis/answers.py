"""From answers, whether a round's or a file's, to their report.

The statistics are imported where they are used, because web processes load this module.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from agreement.analysis.left_out import LeftOut
from agreement.analysis.options import ReportOptions
from agreement.analysis.support import why_not_support
from agreement.stats.groups.privacy import SMALLEST_GROUP, suppress_small_groups
from agreement.stats.results import ReportData
from studies.errors import Refusal
from studies.kinds import Shape, Variable
from studies.kinds.adoption import UNNAMED

if TYPE_CHECKING:
    from agreement.stats import Context

Progress = Callable[[float, str], object]
NO_STANCE = ("none", "neutral")


@dataclass
class Answers:
    """Parallel lists with an entry per answer. Those that the shape has no use for are empty."""

    shape: Shape
    variables: Sequence[Variable]
    annotators: list[str] = field(default_factory=list)
    items: list[str] = field(default_factory=list)
    values: dict[str, list[str]] = field(default_factory=dict)
    """By question; blank where it was not answered."""
    spans: list[list[dict[str, Any]]] = field(default_factory=list)
    flags: list[list[str]] = field(default_factory=list)
    tuples: Sequence[Sequence[str]] = ()
    best: list[str] = field(default_factory=list)
    worst: list[str] = field(default_factory=list)
    order: Sequence[Any] | None = None
    best_means: str = ""
    """The round's own word for best, or its question."""
    own_votes: "Answers | None" = None
    """Where people also agreed or disagreed with each item of a tuple."""
    left_out: LeftOut = field(default_factory=LeftOut)
    """The items, and the answers about them, that these were read without."""

    def asked(self, *shapes: Shape) -> list[Variable]:
        return [variable for variable in self.variables if variable.shape in shapes]

    def votes(self) -> tuple[list[str], list[str], list[str]]:
        return self.items, self.annotators, self.values[self.asked(Shape.VOTES)[0].key]


@dataclass(frozen=True)
class Background:
    """What is known about the items and the people."""

    items: Sequence[str] = ()
    texts: Mapping[str, str] = field(default_factory=dict)
    topics: Mapping[str, str] = field(default_factory=dict)
    targets: Mapping[str, str] = field(default_factory=dict)
    groups: Mapping[str, str] = field(default_factory=dict)
    grouped_by: str | None = None
    own_items: bool = False
    """Whether the groups are conditions that were given different items."""


def part_of(progress: Progress | None, start: float, end: float) -> Progress | None:
    """The progress of a step that fills this stretch of the whole."""
    return progress and (lambda done, step: progress(start + done * (end - start), step))


def analyze(
    answers: Answers, background: Background, options: ReportOptions, progress: Progress | None = None
) -> ReportData:
    """The report that the answers' shape calls for."""
    from agreement import stats

    context, order = context_of(background, options, progress), answers.order
    questions = [
        stats.Question(variable.key, variable.level, variable.values, options.min_share)
        for variable in answers.asked(Shape.LABELS)
    ]
    columns = [answers.values[question.name] for question in questions]
    with refusing():
        if answers.shape == Shape.CHOICES:
            named = None if answers.tuples and set(answers.annotators) <= {UNNAMED} else answers.annotators
            return stats.bws_report(
                answers.tuples, answers.best, answers.worst, named, order=order, context=context
            )
        if answers.shape == Shape.VOTES:
            return stats.agreement_report(*answers.votes(), order=order, threshold=0, context=context)
        if answers.shape == Shape.SPANS:
            labels = set(questions[0].labels or columns[0])
            return stats.spans_report(
                answers.items,
                answers.annotators,
                columns[0],
                answers.spans,
                answers.flags or None,
                question=questions[0],
                span_targets=answers.asked(Shape.SPANS)[0].values,
                lengths={item: len(text) for item, text in background.texts.items()},
                polar={label for label in labels if label and label.lower() not in NO_STANCE},
                order=order,
                context=context,
            )
        if not questions:
            return _counts_only(answers, context)
        times = len(questions)
        return stats.labels_report(
            answers.items * times,
            answers.annotators * times,
            [value for column in columns for value in column],
            questions=questions,
            asked=[question.name for question in questions for _ in answers.items] if times > 1 else None,
            order=order if order is None or times == 1 else list(order) * times,
            context=context,
        )


def has_scores(shape: Shape, variables: Sequence[Variable]) -> bool:
    """Whether each item gets one number, which can be set against another round's."""
    first = next((variable for variable in variables if variable.shape.traits.is_label), None)
    return shape.traits.is_own_view or (first is not None and first.level != "nominal")


def join(
    report: ReportData,
    answers: Answers,
    other: Answers,
    name: str,
    background: Background,
    options: ReportOptions,
    theirs: ReportData | None = None,
) -> None:
    """Add how the scores relate to those of other answers; for votes and choices, also support and oppose.

    `theirs` is the report on the other answers, if it is not the usual one.
    """
    from agreement import stats
    from agreement.stats.rounds.joining import preference_for_agreed

    with refusing():
        theirs = theirs or analyze(other, background, options)
        correlation = stats.correlate_rounds(report, theirs)
        report["joined"] = joined = {"with": name, "correlation": correlation, "support": None}
        # Support and oppose are counting scores, which an adaptive design biases.
        if "model_score" in correlation["scores"]:
            return
        by_shape = {answers.shape: answers, other.shape: other}
        votes, choices = by_shape.get(Shape.VOTES), by_shape.get(Shape.CHOICES)
        if not votes or not choices or set(votes.annotators).isdisjoint(choices.annotators):
            return
        both = votes.votes(), (choices.tuples, choices.best, choices.worst, choices.annotators)
        preferred = preference_for_agreed(*both)
        if reason := why_not_support(choices.best_means, choices.own_votes is votes, *preferred):
            joined["no_support"] = reason
            return
        joined["support"] = support = stats.support_and_oppose(*both, context=context_of(background, options))
    scores = {row["item"]: row for row in support["items"]}
    for row in report["items"]:
        own = scores.get(row["item"], {})
        row |= {"support_score": own.get("support_score"), "oppose_score": own.get("oppose_score")}


def for_sharing(report: ReportData, minimum: int | None = None) -> ReportData:
    """The report without groups so small that a figure would describe a few people. It is not changed."""
    minimum = minimum or SMALLEST_GROUP
    safe = suppress_small_groups(report, minimum)
    if joined := report.get("joined"):
        parts = {
            key: joined[key] and suppress_small_groups(joined[key], minimum)
            for key in ("correlation", "support")
        }
        for part in filter(None, parts.values()):
            part["groups"] = {name: one for name, one in part["groups"].items() if name in safe["groups"]}
        safe["joined"] = joined | parts
    return safe


def context_of(background: Background, options: ReportOptions, progress: Progress | None = None) -> "Context":
    from agreement.stats import Context

    return Context(
        items=background.items,
        topics=background.topics,
        targets=background.targets,
        groups=background.groups,
        grouped_by=background.grouped_by,
        own_items=background.own_items,
        correction=options.correction,
        seed=options.seed,
        progress=progress,
    )


def _counts_only(answers: Answers, context: "Context") -> ReportData:
    from agreement.stats.report import new_report

    people, given = len(set(answers.annotators)), len(answers.items)
    headline = f"Free text is collected, not scored. Answers so far: {given:,}."
    return new_report("texts", context) | {
        "verdict": {"level": "undefined", "headline": headline, "measure": None, "advice": []},
        "counts": {"items": len(set(answers.items)), "annotators": people, "judgments": given},
    }


@contextmanager
def refusing() -> Iterator[None]:
    from agreement.stats import DataError

    try:
        yield
    except DataError as error:
        raise Refusal(str(error)) from None
