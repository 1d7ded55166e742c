"""The report on a question whose answer is a set of labels."""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import Any

import numpy as np
from scipy import sparse

from agreement.stats.arrays import Array, collector_paused, divide, plain
from agreement.stats.context import Context
from agreement.stats.figures import number
from agreement.stats.groups.comparison import GroupSummary, compare_groups
from agreement.stats.inference.permutation import Cells
from agreement.stats.judgments import Column
from agreement.stats.labels.verdict import MEASURE, ON_SETS, label_verdict, trust_in
from agreement.stats.reliability import diagnosis
from agreement.stats.reliability.coefficients import LabelCounts
from agreement.stats.reliability.masi import masi, masi_where_offered
from agreement.stats.reliability.pairs import pairwise_table
from agreement.stats.reliability.suspects import differing_annotators, drift
from agreement.stats.report import annotator_rows, break_down, item_rows, new_report, with_questions
from agreement.stats.results import Figure, LabelFigures, ReportData, Summary
from agreement.stats.sets.answers import CodedSets, SetQuestion, Sets, encode_sets, set_columns

AS_ONE_LABEL = (MEASURE, "percent_agreement", "fleiss_kappa")


@collector_paused()
def sets_report(
    items: Column,
    annotators: Column,
    sets: Sets,
    *,
    question: SetQuestion | None = None,
    not_offered: Sets | None = None,
    order: Sequence[Any] | None = None,
    context: Context | None = None,
) -> ReportData:
    """`masi_alpha` on the whole sets, α for each option under `labels`, and each item's majority.

    `not_offered` has, for each answer, the options that its annotator could not tick. They count as missing.

    >>> sets = [["cost"], ["cost", "noise"], ["safety"], ["safety"]]
    >>> report = sets_report(["a", "a", "b", "b"], ["ann", "bo", "ann", "bo"], sets)
    >>> report["labels"]["cost"]["measures"]["krippendorff_alpha"]["value"]
    1.0
    """
    context, question = context or Context(), question or SetQuestion()
    context.tell(0, "Measuring agreement")
    coded = encode_sets(items, annotators, sets, question, not_offered, order, context.items)
    table, seed = coded.table, context.seed
    partly, wholly = _masi_counts(coded, seed), LabelCounts(coded.whole(), seed)
    report = new_report("sets", context)
    report |= {"question": question.name, "level": "nominal", **_summary(coded, partly, wholly)}
    report["warnings"] += _warnings(coded, partly)
    report["labels"] = {name: _per_option(coded, code, seed) for code, name in enumerate(coded.options)}

    context.tell(0.4, "Looking for the sources of disagreement")
    report |= {"confusion": None, "pairwise": pairwise_table(wholly), "drift": drift(partly)}
    report["disputed"] = disputed_sets(coded, partly)
    report["over_time"] = [
        row | {"measures": {ON_SETS: row["measures"][MEASURE]}}
        for row in diagnosis.alpha_over_time(table, partly)
    ]
    people = diagnosis.annotator_columns(table, wholly) | differing_annotators(partly)
    people["alpha_without"] = diagnosis.alpha_without(partly)
    report["annotators"] = [] if table.anonymous else annotator_rows(people, context)
    report["items"] = item_rows(set_columns(coded, question), context)

    context.tell(0.8, "Comparing topics and groups")
    groups = break_down(
        report,
        table,
        context,
        lambda part: _summarize(coded.of(part), seed),
        lambda part: set_columns(coded.of(part), question),
    )
    _compare(report, coded, groups, context)
    report["verdict"] = label_verdict(report, ON_SETS)
    context.tell(1, "Done")
    return with_questions([report])


def masi_alpha(items: Column, annotators: Column, sets: Sets, seed: int = 0) -> Figure:
    """Krippendorff's α with the MASI distance between sets of labels. The `seed` fixes its 95% interval.

    >>> masi_alpha(["a", "a", "b", "b"], ["ann", "bo", "ann", "bo"], [["x"], ["x"], ["x", "y"], ["y", "x"]])["value"]
    1.0
    """
    return _masi_counts(encode_sets(items, annotators, sets, SetQuestion()), seed).alpha()


def disputed_sets(
    coded: CodedSets, tally: LabelCounts | None = None, most: int = diagnosis.MOST_DISPUTED
) -> list[dict[str, Any]]:
    """Their `answers` count the ticks of each option."""
    found = diagnosis.disputed_items(tally or _masi_counts(coded, 0), most)
    for row in found:
        ticks = sum(coded.ticked[int(kind)] * given for kind, given in row["answers"].items())
        row["answers"] = {name: n for name, n in zip(coded.options, plain(ticks), strict=True) if n}
    return found


def _masi_counts(coded: CodedSets, seed: int) -> LabelCounts:
    if coded.offered.all():
        return LabelCounts(
            coded.table, seed, masi([set(np.flatnonzero(row).tolist()) for row in coded.ticked])
        )
    tally = LabelCounts(coded.table, seed, masi_where_offered(coded.ticked, coded.offered))
    # Answers that differ only in what was on offer are the same.
    if not tally.reason and not tally.chance:
        tally.reason = LabelCounts(coded.whole()).reason
    return tally


def _summarize(coded: CodedSets, seed: int) -> Summary:
    return _summary(coded, _masi_counts(coded, seed), LabelCounts(coded.whole(), seed))


def _summary(coded: CodedSets, partly: LabelCounts, wholly: LabelCounts) -> Summary:
    alpha, exact = partly.with_scope(partly.alpha()), wholly.measures()
    return {
        "counts": coded.table.counts(),
        "measures": {ON_SETS: alpha, **{name: exact[name] for name in AS_ONE_LABEL}},
        "trust": trust_in(alpha),
        "shares": dict(zip(coded.options, plain(divide(*coded.totals())), strict=True)),
    }


def _per_option(coded: CodedSets, code: int, seed: int) -> LabelFigures:
    table = coded.option(code)
    tally, ticks = LabelCounts(table, seed), int(table.value.sum())
    measures = tally.per_label()["yes"]
    if not tally.reason:
        measures[MEASURE] = tally.with_scope(tally.alpha())
    found: LabelFigures = {
        "judgments": ticks,
        "share": number(divide(ticks, len(table))),
        "measures": measures,
    }
    return found | {"offered": len(table), "trust": trust_in(measures[MEASURE])}


def _warnings(coded: CodedSets, tally: LabelCounts) -> Iterator[str]:
    yield from tally.warnings()
    if single := len(coded.table) - len(tally.table):
        yield f"Items with one answer, which do not count towards agreement: {single:,}."
    if partial := list(compress(coded.options, coded.totals()[1] < len(coded.table))):
        yield (
            f"Not every answer was offered {', '.join(f'“{name}”' for name in partial)}. An option's figures rest on "
            "the answers that were, and MASI α compares two answers on the options that both had."
        )


def _compare(report: ReportData, coded: CodedSets, groups: dict[str, Array], context: Context) -> None:
    """On the options that everybody was offered."""
    common: Array = np.asarray(coded.offered.all(axis=0))
    worth = sparse.csr_array(coded.ticked[:, common].astype(float))

    def profile(members: Array) -> GroupSummary:
        part = coded.table.only(members[coded.table.annotator])
        n = np.bincount(part.item, minlength=len(part.items))
        shares = divide((part.votes() @ worth).toarray(), n[:, None])
        return GroupSummary(Cells(part.item, part.annotator, worth[part.value]), shares, n)

    if common.any():
        compare_groups(
            report, coded.table.items, groups, profile, list(compress(coded.options, common)), context
        )
