"""The report on best–worst scaling."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from agreement.stats.aggregation import moments
from agreement.stats.arrays import Array, Columns, crosstab, divide, largest, rows
from agreement.stats.bws.choices import CodedChoices, counting_columns, counting_interval, encode_choices
from agreement.stats.bws.maxdiff import MaxDiff, learned_prior_sd, model_columns
from agreement.stats.bws.rankers import annotator_table, fit_with_rest, mean_fit
from agreement.stats.bws.rankings import separate_rankings, shown_cells
from agreement.stats.context import Context
from agreement.stats.figures import figure, undefined
from agreement.stats.groups.comparison import GroupSummary, compare_groups
from agreement.stats.inference.correlation import correlation
from agreement.stats.judgments import Column
from agreement.stats.reliability import split_half
from agreement.stats.reliability.diagnosis import MOST_DISPUTED, time_windows
from agreement.stats.reliability.split_half import SPLITS, well_judged
from agreement.stats.report import by_topic, group_parts, item_rows, new_report
from agreement.stats.results import Counts, Figure, ItemRow, Measures, ReportData, Summary
from agreement.stats.verdict import measure_of_all_items, score_verdict

FEWER_SPLITS = 20
MANY_TUPLES = 2000
ALL = slice(None)
Halving = Callable[[CodedChoices, np.random.Generator], Array]


def bws_scores(
    tuples: Sequence[Column],
    best: Column,
    worst: Column,
    annotators: Column | None = None,
    *,
    prior_sd: float | None = None,
    all_items: Column = (),
) -> list[ItemRow]:
    """Per item: `counting_score` and `model_score` with their intervals. The arguments are those of `bws_report`.

    >>> [row["counting_score"] for row in bws_scores([["a", "b", "c"]], best=["a"], worst=["c"])]
    [1.0, 0.0, -1.0]
    """
    choices = encode_choices(tuples, best, worst, annotators, None, all_items)
    return rows(_item_columns(choices, learned_prior_sd(choices) if prior_sd is None else prior_sd))


def bws_report(
    tuples: Sequence[Column],
    best: Column,
    worst: Column,
    annotators: Column | None = None,
    *,
    order: Sequence[Any] | None = None,
    prior_sd: float | None = None,
    context: Context | None = None,
) -> ReportData:
    """Scores and their reliability. Each answer is one of the `tuples` of items, with its `best` and its `worst`.

    Without a `prior_sd`, the width of the model's prior is learned from the answers. `order` has their times.

    >>> bws_report([["a", "b", "c"]], best=["a"], worst=["c"])["verdict"]["level"]
    'too_early'
    """
    context = context or Context()
    seed = context.seed
    context.tell(0, "Scoring the items")
    choices = encode_choices(tuples, best, worst, annotators, order, context.items)
    prior_sd = learned_prior_sd(choices) if prior_sd is None else prior_sd
    columns = _item_columns(choices, prior_sd)
    report = new_report("bws", context) | {"prior_sd": prior_sd}
    ranks = separate_rankings(report, choices, columns["shrunk_score"], context)
    report["items"] = item_rows(columns | ranks, context)

    context.tell(0.15, "Splitting the answers in halves")
    report |= _summarize(choices, seed)
    measures = report["measures"]
    measures |= well_judged(choices.shown.sum(axis=0), lambda kept: _stability(choices, seed, kept))
    measures["split_half_tuples_model"] = _split_tuples_model(choices, prior_sd, seed)
    measures["counting_model_correlation"] = correlation(columns["counting_score"], columns["model_score"])
    report["warnings"] += _warnings(choices, report["counts"])

    context.tell(0.6, "Looking for the sources of disagreement")
    fit = fit_with_rest(choices)
    measures["agreement_with_rest"] = mean_fit(choices, fit)
    report["disputed"] = disputed_choices(choices)
    report["annotators"] = annotator_table(choices, fit, context)
    window, report["over_time"] = time_windows(choices.when)
    for code, row in enumerate(report["over_time"]):
        so_far = _split(_halve_answers, choices.only(window <= code), seed, ALL, FEWER_SPLITS)["split_half"]
        within = mean_fit(choices.only(window == code), fit[window == code])
        row["measures"] = {"split_half_so_far": so_far, "agreement_with_rest": within}

    context.tell(0.7, "Comparing topics and groups")
    by_topic(report, choices.items, context, lambda among: _summarize(choices.showing(among), seed, among))
    _by_group(report, choices, prior_sd, context)
    report["verdict"] = score_verdict(report)
    context.tell(1, "Done")
    return report


def _item_columns(choices: CodedChoices, prior_sd: float) -> Columns:
    low, high = counting_interval(choices, choices.net, choices.shown)
    interval = {"counting_score_low": low, "counting_score_high": high}
    model = model_columns(choices, prior_sd)
    return counting_columns(choices) | interval | model | {"shrunk_score": choices.shrunk_scores()}


def _summarize(choices: CodedChoices, seed: int, among: Array | slice = ALL) -> Summary:
    """`among` keeps the figures to some items, since a topic's tuples may show other topics' items too."""
    measures = _split(_halve_answers, choices, seed, among, SPLITS)
    measures["spearman_brown"] = split_half.spearman_brown(measures["split_half"])
    if choices.annotators is not None:
        measures["spearman_brown_people"] = split_half.spearman_brown(_split_people(choices, seed, among))
    measures["split_half_tuples"] = _split(_halve_tuples, choices, seed, among, SPLITS)["split_half"]
    shown = choices.shown.sum(axis=0)[among]
    seen = int(np.count_nonzero(shown))
    depth = figure(shown.sum() / seen, seen) if seen else undefined("No answers yet.")
    return {
        "counts": choices.counts() | {"items": seen},
        "measures": measures | {"judgments_per_item": depth},
    }


def _stability(choices: CodedChoices, seed: int, among: Array) -> Figure:
    measures = _summarize(choices, seed, among)["measures"]
    return measures[measure_of_all_items(measures)]


def _halve_answers(choices: CodedChoices, rng: np.random.Generator) -> Array:
    """Each tuple's answers, shuffled, go to the halves in turn; a coin says which half begins."""
    shuffled = np.argsort(choices.unit + rng.random(len(choices)))
    half = np.zeros(len(choices), dtype=int)
    half[shuffled] = np.arange(len(choices))
    return (half + rng.integers(2, size=choices.members.shape[0])[choices.unit]) % 2 == 1


def _halve_tuples(choices: CodedChoices, rng: np.random.Generator) -> Array:
    answered = np.bincount(choices.unit) > 0
    return (rng.permutation(answered.sum()) % 2 == 1)[(np.cumsum(answered) - 1)[choices.unit]]


def _halves(halve: Halving, choices: CodedChoices, seed: int, draws: int) -> Iterator[Array]:
    rng = np.random.default_rng(seed)
    return (halve(choices, rng) for _ in range(draws if len(choices) > 1 else 0))


def _split(halve: Halving, choices: CodedChoices, seed: int, among: Array | slice, draws: int) -> Measures:
    scores = split_half.ratio_halves(choices.net.T.tocsr()[among], choices.shown.T.tocsr()[among])
    ranked = halve is _halve_answers and draws == SPLITS
    return split_half.correlate_halves(map(scores, _halves(halve, choices, seed, draws)), "answers", ranked)


def _split_people(choices: CodedChoices, seed: int, among: Array | slice) -> Figure:
    """Halves of the answers hold the same people, and so agree even where other people would not."""
    active = np.unique(choices.annotator)
    net, shown = (choices.by_person(side)[active].T.tocsr()[among] for side in (choices.net, choices.shown))
    return split_half.halve_people(net, shown, seed, 2 * FEWER_SPLITS)


def _split_tuples_model(choices: CodedChoices, prior_sd: float, seed: int) -> Figure:
    # Each draw fits two models. With many tuples the draws hardly differ, and with a handful they repeat.
    tuples = len(np.unique(choices.unit))
    draws = SPLITS if FEWER_SPLITS < tuples <= MANY_TUPLES else FEWER_SPLITS
    scores = (
        (MaxDiff(choices.only(half), prior_sd).fit(), MaxDiff(choices.only(~half), prior_sd).fit())
        for half in _halves(_halve_tuples, choices, seed, draws)
    )
    return split_half.correlate_halves(scores, "answers")["split_half"]


def disputed_choices(choices: CodedChoices, most: int = MOST_DISPUTED) -> list[dict[str, Any]]:
    """Items that are picked both ways within the same tuple, which a middling score alone would not show."""
    shape = choices.members.shape
    valid = choices.only(choices.best != choices.worst)
    best, worst = (crosstab(valid.unit, picked, shape) for picked in (valid.best, valid.worst))
    shown = choices.shown.sum(axis=0)
    opposed = divide(2 * best.minimum(worst).sum(axis=0), shown)
    bests, worsts = best.sum(axis=0), worst.sum(axis=0)
    return [
        {
            "item": choices.items[item],
            "judgments": int(shown[item]),
            "disagreement": float(opposed[item]),
            "answers": {"best": int(bests[item]), "worst": int(worsts[item])},
        }
        for item in largest(np.where(opposed > 0, opposed, np.nan), most)
    ]


def _by_group(report: ReportData, choices: CodedChoices, prior_sd: float, context: Context) -> None:
    if choices.annotators is None:
        if context.groups:
            report["warnings"].append("The answers name no annotators, so they cannot be split into groups.")
        return
    groups = group_parts(choices.annotators, context, report["warnings"])
    for name, members in groups.items():
        part = choices.only(members[choices.annotator])
        scored = [row for row in rows(_item_columns(part, prior_sd)) if row["judgments"]]
        report["groups"][name] = {**_summarize(part, context.seed), "items": scored}

    def profile(members: Array) -> GroupSummary:
        part = choices.only(members[choices.annotator])
        cells = shown_cells(part, part.net)
        spread = moments(cells.item, cells.worth.toarray().ravel(), len(part.items))
        return GroupSummary(cells, part.counting()[:, None], spread[0], spread=spread, ranking=True)

    compare_groups(report, choices.items, groups, profile, ["counting_score"], context)


def _warnings(choices: CodedChoices, counts: Counts) -> Iterator[str]:
    if counts["best_equals_worst"]:
        yield (
            f"Rows whose best equals their worst: {counts['best_equals_worst']:,}. "
            "They count as appearances and net zero; the model skips them."
        )
    if len(twice := np.unique(choices.members.indices[choices.members.data > 1])):
        yield (
            f"Items that occur twice in one tuple: {len(twice):,}, such as “{choices.items[twice[0]]}”. "
            "Each occurrence counts as an appearance."
        )
    if unseen := len(choices.items) - counts["items"]:
        yield f"Items in no answered tuple, which have no score: {unseen:,}."
    if len(choices) and counts["tuples"] > len(choices) / 1.5:
        yield "Most tuples have one answer, so the split-half figures in effect halve the tuples."
