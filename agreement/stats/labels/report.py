"""The report on labels and ratings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
import scipy

from agreement.stats import aggregation, judgments
from agreement.stats.aggregation import MOST_CATEGORIES
from agreement.stats.arrays import Array, Columns, divide
from agreement.stats.context import Context
from agreement.stats.errors import DataError
from agreement.stats.figures import figure, number, undefined
from agreement.stats.groups.comparison import GroupSummary, compare_groups, label_profile, scale_profile
from agreement.stats.inference.intervals import Crowd
from agreement.stats.judgments import CodedJudgments, Column, Question, Values
from agreement.stats.labels.cross_tables import cross_table, joint_labels
from agreement.stats.labels.verdict import label_verdict, trust_in
from agreement.stats.reliability import diagnosis
from agreement.stats.reliability.coefficients import LabelCounts
from agreement.stats.reliability.pairs import cohen_measures, pairwise_table
from agreement.stats.reliability.suspects import differing_annotators, drift
from agreement.stats.report import annotator_rows, break_down, item_rows, new_report, with_questions
from agreement.stats.results import Figure, LabelFigures, ReportData, Summary


def labels_report(
    items: Column,
    annotators: Column,
    values: Values,
    *,
    questions: Sequence[Question] = (),
    asked: Column | None = None,
    order: Sequence[Any] | None = None,
    context: Context | None = None,
) -> ReportData:
    """Reliability, diagnosis and gold for one or more `questions` about the same items. `order` has the times.

    With several questions, `asked` names each row's question. The first one's figures stand at the top level.

    >>> report = labels_report(["a", "a", "b", "b"], ["ann", "bo", "ann", "bo"], ["yes", "yes", "yes", "no"])
    >>> report["measures"]["percent_agreement"]["value"]
    0.5
    """
    context = context or Context()
    judgments.check_lengths(items=items, annotators=annotators, values=values, questions=asked, times=order)
    questions = questions or [Question(name) for name in dict.fromkeys(() if asked is None else asked)]
    questions = questions or [Question()]
    context.tell(0, "Reading the answers")
    given = judgments.encode_rows(items, annotators, order, context.items)
    tables = _by_question(given, values, questions, asked)
    del given  # The reports need its memory.
    sections: dict[str, ReportData] = {}
    for place, question in enumerate(questions):

        def tell(done: float, step: str, place: int = place) -> None:
            context.tell(0.1 + 0.85 * (place + done) / len(questions), step)

        sections[question.name] = question_report(tables[place], question, replace(context, progress=tell))
    report = with_questions(list(sections.values()))
    if len(questions) > 1:
        report["joint"] = None if tables[0].anonymous else summarize(joint_labels(tables), context.seed)
        report["cross_tables"] = [
            cross_table(tables[a], tables[b], questions[a], questions[b], context.seed)
            for a, b in combinations(range(len(questions)), 2)
            if max(len(tables[a].labels), len(tables[b].labels)) <= MOST_CATEGORIES
        ]
    context.tell(1, "Done")
    return report


def question_report(table: CodedJudgments, question: Question, context: Context) -> ReportData:
    report = new_report("labels", context)
    context.tell(0, "Measuring agreement")
    tally, categorical = LabelCounts(table, context.seed), len(table.labels) <= MOST_CATEGORIES
    report |= {"question": question.name, "level": question.level, **_summary(table, tally)}
    report["warnings"] += _warnings(table, tally)
    report["labels"] = _per_label(table, tally) if categorical else {}

    context.tell(0.2, "Looking for the sources of disagreement")
    report["confusion"] = diagnosis.confusion(tally) if categorical else None
    report["disputed"] = diagnosis.disputed_items(tally)
    report["pairwise"] = pairwise_table(tally)
    report["over_time"] = diagnosis.alpha_over_time(table, tally)
    report["drift"] = drift(tally)
    people = diagnosis.annotator_columns(table, tally) | differing_annotators(tally)
    del tally  # The items' rows need its memory.

    context.tell(0.45, "Labelling the items")

    def item_columns(part: CodedJudgments) -> Columns:
        scale = {} if part.points is None else aggregation.scale_columns(part)
        return aggregation.majority_columns(part, question.min_share) | scale

    columns = item_columns(table)
    if aggregation.fits_model(table):
        model = aggregation.fit_dawid_skene(table)
        columns |= model.item_columns()
        people |= {} if table.anonymous else model.annotator_columns()
    report["items"] = item_rows(columns, context)
    report["annotators"] = [] if table.anonymous else annotator_rows(people, context)

    context.tell(0.8, "Comparing topics and groups")
    groups = break_down(report, table, context, lambda part: summarize(part, context.seed), item_columns)
    _compare(report, table, groups, context)
    report["verdict"] = label_verdict(report)
    return report


def summarize(table: CodedJudgments, seed: int) -> Summary:
    return _summary(table, LabelCounts(table, seed))


def _summary(table: CodedJudgments, tally: LabelCounts) -> Summary:
    found: Summary = {"counts": table.counts(), "measures": tally.measures() | cohen_measures(tally)}
    found["measures"]["krippendorff_alpha"] = tally.with_scope(found["measures"]["krippendorff_alpha"])
    found["trust"] = trust_in(found["measures"]["krippendorff_alpha"])
    if table.points is not None:
        found["measures"]["mean"] = _mean_rating(table, table.points, tally.seed)
    if len(table.labels) <= MOST_CATEGORIES:
        given = np.bincount(table.value, minlength=len(table.labels)).tolist()
        found["distribution"] = dict(zip(table.labels, given, strict=True))
    return found


def _mean_rating(table: CodedJudgments, points: Array, seed: int) -> Figure:
    """Student's interval over items. In a crowd, the people's harshness adds to it."""
    x = points[table.value]
    sizes, means, _ = aggregation.moments(table.item, x, len(table.items))
    known = means[sizes > 0]
    if (n := len(known)) < 2 or np.ptp(known) == 0:
        return figure(known[0], n) if n else undefined("There are no answers yet.")
    mean, crowd = known.mean(), Crowd(table, seed)
    half = scipy.stats.t.ppf(0.975, n - 1) * known.std(ddof=1) / np.sqrt(n)
    if crowd.sampled:
        size = sizes[table.item]
        off = np.where(size > 1, (means[table.item] - x) / np.maximum(size - 1, 1), mean - x)
        half = np.hypot(
            half, scipy.stats.t.ppf(0.975, crowd.size - 1) * np.linalg.norm(crowd.influence(off / n))
        )
    return figure(mean, n, np.clip(mean - half, points[0], mean), np.clip(mean + half, mean, points[-1]))


def _per_label(table: CodedJudgments, tally: LabelCounts) -> dict[str, LabelFigures]:
    given = np.bincount(table.value, minlength=len(table.labels))
    return {
        label: {"judgments": int(count), "share": number(divide(count, len(table))), "measures": measures}
        for count, (label, measures) in zip(given, tally.per_label().items(), strict=True)
    }


def _warnings(table: CodedJudgments, tally: LabelCounts) -> Iterator[str]:
    yield from tally.warnings()
    if single := len(table) - len(tally.table):
        yield f"Items with one answer, which do not count towards agreement: {single:,}."
    if len(table.labels) > MOST_CATEGORIES and table.points is None:
        yield (
            f"There are {len(table.labels):,} different labels, too many for figures per label. "
            "If they are ratings, choose the ordinal or interval level."
        )
    elif len(table.labels) <= MOST_CATEGORIES and not aggregation.fits_model(table):
        yield "There are too many items, annotators and labels together for Dawid–Skene labels."


def _compare(report: ReportData, table: CodedJudgments, groups: dict[str, Array], context: Context) -> None:
    if table.points is None and not 0 < len(table.labels) <= MOST_CATEGORIES:
        return
    outcomes = {}
    if table.points is None:
        # Of two labels, the second's share says the same as the first's.
        tested = table.labels[:1] if len(table.labels) == 2 else table.labels
        outcomes = dict(zip(tested, np.eye(len(table.labels)), strict=False))

    def profile(members: Array) -> GroupSummary:
        part = table.only(members[table.annotator])
        return label_profile(part, outcomes) if outcomes else scale_profile(part)

    compare_groups(report, table.items, groups, profile, list(outcomes) or ["mean"], context)


def _by_question(
    given: CodedJudgments, values: Values, questions: Sequence[Question], asked: Column | None
) -> list[CodedJudgments]:
    """One table per question. Other questions' rows are blanked, so all tables share their codes."""
    names = [question.name for question in questions]
    if len(set(names)) < len(names):
        raise DataError("Two questions have the same name.")
    if asked is None and len(names) > 1:
        raise DataError("With several questions, each row must name its question.")
    if unknown := set(() if asked is None else asked).difference(names):
        raise DataError(f"{min(map(str, unknown))!r} is not one of the questions ({', '.join(names)}).")
    if asked is None or len(names) == 1:
        return [judgments.with_values(given, values, questions[0])]
    own = ([value if to == name else None for to, value in zip(asked, values, strict=True)] for name in names)
    return list(map(partial(judgments.with_values, given), own, questions))
