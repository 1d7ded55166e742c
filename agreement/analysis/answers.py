"""From answers, whether a round's or a file's, to their report.

What differs by shape is in `shapes`. Web processes load this module, so what needs NumPy is imported where it is used.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import groupby
from operator import attrgetter
from typing import Any, ClassVar, Self

from agreement import stats
from agreement.analysis.left_out import LeftOut
from agreement.analysis.options import ReportOptions
from agreement.analysis.sets import Ticks, as_cell, ticks_in
from agreement.analysis.support import why_not_support
from agreement.stats.context import Context
from agreement.stats.groups.privacy import SMALLEST_GROUP, suppress_small_groups
from agreement.stats.results import ReportData
from studies.errors import Refusal
from studies.kinds import Shape, Variable
from studies.observations import Observation

StepProgress = Callable[[float, str], object]


@dataclass(frozen=True)
class ReportContext(Context):
    """With what only some shapes need: the items' texts, and the share that a majority needs."""

    texts: Mapping[str, str] = field(default_factory=dict)
    min_share: float = 0

    @classmethod
    def of(cls, options: ReportOptions, **known: Any) -> Self:
        return cls(seed=options.seed, correction=options.correction, min_share=options.min_share, **known)

    def during(self, progress: StepProgress | None, start: float, end: float) -> Self:
        """For a step that fills this stretch of the whole."""
        return replace(self, progress=part_of(progress, start, end))


@dataclass
class Answers(ABC):
    """Parallel lists with an entry per answer. Those that the shape has no use for are empty."""

    shape: Shape
    variables: Sequence[Variable]
    annotators: list[str] = field(default_factory=list)
    items: list[str] = field(default_factory=list)
    values: dict[str, list[str]] = field(default_factory=dict)
    """By question; blank where it was not answered. `agreement.analysis.sets` reads the cells of a set."""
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

    leading_measures: ClassVar[tuple[str, ...]]
    """Those that open the report."""
    part_measures: ClassVar[tuple[str, ...]]
    """Those that it gives for each topic, target and group."""

    def asked(self, *shapes: Shape) -> list[Variable]:
        return [variable for variable in self.variables if variable.shape in shapes]

    def votes(self) -> tuple[list[str], list[str], list[str]]:
        return self.items, self.annotators, self.values[self.asked(Shape.VOTES)[0].key]

    def gather(self, rows: Iterable[Observation]) -> None:
        """Fill the lists from a round's observations."""
        sets = {one.key: one for one in self.asked(Shape.SETS)}
        self.values = {
            one.key: [] for one in self.variables if one.shape.traits.has_one_value or one.key in sets
        }
        values, lists = self.values, self.lists()
        # Each row comes with strings of its own, which would fill the memory in a large round.
        once: dict[str, str] = {}
        for (_, item, annotator), answer in groupby(rows, attrgetter("assignment", "item", "annotator")):
            self.items.append(once.setdefault(item, item))
            self.annotators.append(once.setdefault(annotator, annotator))
            for column in values.values():
                column.append("")
            for marks in lists.values():
                marks.append([])
            for row in answer:
                if row.question in sets:
                    values[row.question][-1] = as_cell(Ticks.of(sets[row.question], row))
                elif row.question in values:
                    values[row.question][-1] = once.setdefault(row.value, row.value)
                elif row.question in lists:
                    lists[row.question][-1].append(row.value)

    def lists(self) -> dict[str, list[list[Any]]]:
        """For each question that has several observations in one answer, where they are gathered."""
        return {}

    def columns(self) -> Iterator[tuple[Variable, Sequence[str], Sequence[str]]]:
        """Each question that a model can be compared on, with every answer's unit and value."""
        for one in self.asked(Shape.LABELS, Shape.SETS):
            cells = self.values[one.key]
            if one.shape.traits.is_label:
                yield one, self.items, cells
                continue
            for option in one.values:
                said = {cell: ticks_in(cell).says(option) if cell else "" for cell in set(cells)}
                asked = Variable(f"{one.key}: {option}", Shape.LABELS, values=("no", "yes"))
                yield asked, self.items, list(map(said.__getitem__, cells))

    @abstractmethod
    def report(self, context: ReportContext) -> ReportData: ...

    @abstractmethod
    def forecast(self, units_with_item: float, seed: int) -> dict[str, Any]:
        """The reliability to expect of each number of judgments per unit."""

    @abstractmethod
    def disputed(self, most: int) -> Sequence[Any]:
        """The items that the main question divides people on, as the report ranks them."""


def part_of(progress: StepProgress | None, start: float, end: float) -> StepProgress | None:
    """The progress of a step that fills this stretch of the whole."""
    return progress and (lambda done, step: progress(start + done * (end - start), step))


def analyze(answers: Answers, context: ReportContext) -> ReportData:
    """The report that the answers' shape calls for."""
    with refusing():
        return answers.report(context)


def has_scores(shape: Shape, variables: Sequence[Variable]) -> bool:
    """Whether each item gets one number, which can be set against another round's."""
    first = next((variable for variable in variables if variable.shape.traits.has_gold), None)
    return shape.traits.is_own_view or (first is not None and first.level != "nominal")


def join(
    report: ReportData,
    answers: Answers,
    other: Answers,
    name: str,
    context: ReportContext,
    theirs: ReportData | None = None,
) -> None:
    """Add how the scores relate to those of other answers; for votes and choices, also support and oppose.

    `theirs` is the report on the other answers, if it is not the usual one.
    """
    from agreement.stats.rounds.joining import preference_for_agreed

    with refusing():
        theirs = theirs or other.report(context)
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
        joined["support"] = support = stats.support_and_oppose(*both, context=context)
    scores = {row["item"]: row for row in support["items"]}
    for row in report["items"]:
        own = scores.get(row["item"], {})
        row |= {"support_score": own.get("support_score"), "oppose_score": own.get("oppose_score")}


def for_sharing(report: ReportData, minimum: int = SMALLEST_GROUP) -> ReportData:
    """The report without groups so small that a figure would describe a few people. It is not changed."""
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


@contextmanager
def refusing() -> Iterator[None]:
    try:
        yield
    except stats.DataError as error:
        raise Refusal(str(error)) from None
