"""The types of figures and reports (format 1). Their values are plain dicts, ready for JSON.

The API's schema is made from these classes, so their docstrings are public.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Final, Literal, NotRequired, Union

# Before Python 3.12, pydantic cannot read the standard library's.
from typing_extensions import TypedDict

Trust = Literal["reliable", "tentative", "unreliable", "too_early", "undefined"]
Score = Literal["agreement_score", "counting_score", "mean", "model_score"]
ITEM_PARTS: Final = ("topics", "targets")
ENDS: Final = ("value", "low", "high")


class Figure(TypedDict):
    """A value with its 95% interval and its sample size, or the reason why it is `undefined`."""

    value: float | None
    low: float | None
    high: float | None
    n: int
    undefined: str | None
    range: NotRequired[Literal["spread"]]
    draws: NotRequired[int]
    library: NotRequired[str]
    holds_for: NotRequired[Literal["these_annotators", "a_crowd"]]
    low_by_items: NotRequired[float | None]
    high_by_items: NotRequired[float | None]
    left_out: NotRequired[int]
    fewest: NotRequired[int]


Measures = dict[str, Figure]


class Bounds(TypedDict):
    """Of a figure that is known to have a value and an interval."""

    value: float
    low: float
    high: float


class SignificanceTest(TypedDict):
    """Between two groups, it also has the `outcome` that was tested, and each group's mean."""

    test: str
    statistic: float | None
    df: float | None
    p: float | None
    effect_name: str
    effect: Figure
    undefined: str | None
    small_counts: NotRequired[bool]
    outcome: NotRequired[str]
    first: NotRequired[float | None]
    second: NotRequired[float | None]
    p_adjusted: NotRequired[float | None]


class ReportVerdict(TypedDict):
    """Whether the answers can be relied on, by which `measure`. Each piece of advice has a `code` and a `text`."""

    level: Trust
    headline: str
    measure: str | None
    advice: list[dict[str, str]]


class Counts(TypedDict):
    items: int
    annotators: int | None
    judgments: int
    passes: NotRequired[int]
    tuples: NotRequired[int]
    best_equals_worst: NotRequired[int]
    spans: NotRequired[int]
    excluded: NotRequired[int]


class ItemRow(TypedDict, total=False):
    """What was found about one item. Which keys it has depends on the report's shape."""

    item: str
    topic: str | None
    target: str | None
    judgments: int
    shrunk_score: float | None
    # Labels and ratings
    label: str | None
    votes: int
    share: float | None
    disputed: bool
    model_label: str | None
    model_confidence: float | None
    posterior: dict[str, float] | None
    mean: float | None
    mean_low: float | None
    mean_high: float | None
    sd: float | None
    median: float | None
    median_low: float | None
    median_high: float | None
    # Sets of labels
    labels: list[str] | None
    shares: dict[str, float | None]
    undecided: list[str]
    unsettled: str | None
    # A follow-up question
    applies: bool
    # Spans
    flags: dict[str, int]
    excluded: str | None
    span_targets: list[dict[str, Any]]
    # Agreeing and disagreeing
    agree: int
    disagree: int
    passes: int
    agreement_score: float | None
    agreement_score_low: float | None
    agreement_score_high: float | None
    share_agree: float | None
    share_agree_low: float | None
    share_agree_high: float | None
    divisiveness: float | None
    neighbours: list[dict[str, Any]]
    # Best–worst scaling
    best: int
    worst: int
    counting_score: float | None
    counting_score_low: float | None
    counting_score_high: float | None
    model_score: float | None
    model_score_se: float | None
    model_score_low: float | None
    model_score_high: float | None
    ranking: str | None
    rank: int | None
    # Joined and adaptive rounds
    support_score: float | None
    oppose_score: float | None
    settled: bool
    full_depth: bool


class AnnotatorRow(TypedDict, total=False):
    """How one person's answers fit the others'. Which keys it has depends on the report's shape."""

    annotator: str
    group: str | None
    judgments: int
    compared: int
    agreement_with_rest: float | None
    agreement_with_rest_low: float | None
    agreement_with_rest_high: float | None
    alpha_without: float | None
    offset: float | None
    differs: bool
    differs_p: float | None
    model_accuracy: float | None
    confusion: list[list[float | None]]
    share_agree: float | None
    passes: int
    no_better_than_chance: bool
    weight: float


class Summary(TypedDict):
    """The figures on some answers: all of them, or those of a topic, a target or a group."""

    counts: Counts
    measures: Measures
    trust: NotRequired[Trust]
    distribution: NotRequired[dict[str, int]]
    shares: NotRequired[dict[str, float | None]]
    """For sets of labels: how many of the answers that were offered each option ticked it."""


class GroupFigures(Summary):
    items: list[ItemRow]


class SpanTargetFigures(Summary):
    marked: int
    scored: bool


class SpanQuestionFigures(Summary):
    """Its items are the passages that were marked."""

    targets: dict[str, Summary]


class LabelFigures(TypedDict):
    judgments: int
    share: float | None
    measures: Measures
    offered: NotRequired[int]
    trust: NotRequired[Trust]


class GroupComparison(TypedDict, total=False):
    """Two groups of participants: `tests` on each person's mean, and the `differences` on single items."""

    first: str
    second: str
    correction: str
    shuffles: int
    items_shared: int
    measures: Measures
    tests: list[SignificanceTest]
    tests_basis: str | None
    item_test: str
    item_effect_name: str
    items_tested: int
    items_differing: int
    differences: list[dict[str, Any]]


class FirstQuestion(Summary):
    """Its long tables are at the top level of the report."""

    question: str
    level: str
    labels: dict[str, LabelFigures]
    verdict: ReportVerdict


class JoinedRounds(TypedDict, total=False):
    """The correlation of two rounds' `scores`, or the `items`' support and oppose scores."""

    format_version: int
    seed: int
    scores: list[str]
    counts: Mapping[str, Any]
    measures: Measures
    items: Sequence[Mapping[str, Any]]
    groups: dict[str, "JoinedRounds"]
    rounds: list[dict[str, Any]]
    warnings: list[str]


class AdaptiveDesign(TypedDict):
    """How an adaptive round collects. The keys from `minimum` on are for labels and agreement."""

    method: str
    waves: int
    """How often the unclaimed work has been planned anew."""
    seed: int
    budget: int | None
    """The most judgments that can count."""
    minimum: NotRequired[int]
    maximum: NotRequired[int]
    confidence: NotRequired[float]
    precision: NotRequired[float]
    items: NotRequired[int]
    full_depth: NotRequired[int]
    """Items that get the maximum regardless."""
    settled: NotRequired[int]
    """Items that were settled at the last wave."""


class OptionalParts(TypedDict, total=False):
    disputed: list[dict[str, Any]]
    pairwise: dict[str, Any]
    # Labels, ratings and spans
    question: str
    level: str
    shown_if: dict[str, list[str]]
    labels: dict[str, LabelFigures]
    confusion: dict[str, Any] | None
    drift: dict[str, Any] | None
    questions: dict[str, Union["ReportData", FirstQuestion]]
    joint: Summary | None
    cross_tables: list[dict[str, Any]]
    # Spans
    flags: dict[str, int]
    span_targets: dict[str, SpanTargetFigures]
    span_question: SpanQuestionFigures
    # Agreeing and disagreeing
    participant_map: dict[str, Any]
    weighted: dict[str, Any] | None
    # Best–worst scaling
    score: Score
    prior_sd: float
    rankings: list[str]
    # What the application adds, for a file, a round or a release
    options: dict[str, Any]
    source: dict[str, Any]
    simulated: int
    joined: dict[str, Any] | None
    exclusions: list[dict[str, str]]
    left_out: dict[str, int]
    discussion: dict[str, int]
    codebook: dict[str, Any]
    with_excluded: Summary | None
    closed_by: dict[str, Any] | None
    adaptive: AdaptiveDesign
    active_learning: dict[str, Any]
    model_annotators: list[dict[str, Any]]
    gold: dict[str, Any]
    answers_stamp: str
    computed: str
    methods: str


class ReportData(Summary, OptionalParts):
    """The required keys are those of every report. The others depend on its `shape` and its origin."""

    format_version: int
    shape: str
    seed: int
    software: NotRequired[dict[str, str]]
    verdict: ReportVerdict
    items: list[ItemRow]
    annotators: list[AnnotatorRow]
    topics: dict[str, Summary]
    targets: dict[str, Summary]
    grouped_by: str | None
    groups: dict[str, GroupFigures]
    comparisons: list[GroupComparison]
    over_time: list[dict[str, Any]]
    warnings: list[str]
