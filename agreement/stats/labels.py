"""The report on labels and ratings."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from .bootstrap import DRAWS, Bootstrap
from .coefficients import Tally
from .diagnosis import alpha_over_time, annotator_columns, confusion, disputed_items
from .errors import DataError
from .figures import Array, Json, divide, from_draws, number, undefined
from .groups import compare_groups, label_profile, scale_profile
from .judgments import Column, Judgments, Question, Values, check_lengths, crosstab, encode, encode_judgments
from .label_gold import (
    MOST_CATEGORIES,
    fit_dawid_skene,
    fits_model,
    majority_codes,
    majority_columns,
    scale_columns,
)
from .label_verdict import label_verdict
from .pairs import cohen_measures, pairwise_table
from .report import Context, annotator_rows, break_down, item_rows, new_report, repeat_warnings
from .significance import chi_square, result


def labels_report(
    items: Column,
    annotators: Column,
    values: Values,
    *,
    questions: Sequence[Question] = (),
    asked: Column | None = None,
    order: Sequence[Any] | None = None,
    context: Context | None = None,
) -> Json:
    """Reliability, diagnosis and gold for one or more questions about the same items.

    With several questions, `asked` names each row's question. The first one's figures stand at the top level.
    """
    context = context or Context()
    check_lengths(items=items, annotators=annotators, values=values, questions=asked, times=order)
    questions = questions or [Question(name) for name in dict.fromkeys(() if asked is None else asked)]
    questions = questions or [Question()]
    context.tell(0, "Reading the answers")
    tables = _by_question(items, annotators, values, questions, asked, order, context)
    sections = {}
    for place, question in enumerate(questions):

        def tell(done: float, step: str, place: int = place) -> None:
            context.tell(0.1 + 0.85 * (place + done) / len(questions), step)

        sections[question.name] = question_report(tables[place], question, replace(context, progress=tell))
    report: Json = {**sections[questions[0].name], "questions": sections, "joint": None, "cross_tables": []}
    # The first question's long tables are at the top level already.
    brief = ("question", "level", "counts", "measures", "labels", "verdict")
    sections[questions[0].name] = {key: report[key] for key in brief}
    if len(questions) > 1:
        report["joint"] = summarize(_joint(tables), context.seed)
        report["cross_tables"] = [
            _cross_table(tables[a], tables[b], questions[a], questions[b], context.seed)
            for a, b in combinations(range(len(questions)), 2)
            if max(len(tables[a].labels), len(tables[b].labels)) <= MOST_CATEGORIES
        ]
    context.tell(1, "Done")
    return report


def question_report(table: Judgments, question: Question, context: Context) -> Json:
    report = new_report("labels", context)
    context.tell(0, "Measuring agreement")
    tally, categorical = Tally(table, context.seed), len(table.labels) <= MOST_CATEGORIES
    report |= {"question": question.name, "level": question.level, **_summary(table, tally)}
    report["warnings"] += _warnings(table, tally)
    report["labels"] = _per_label(table, tally) if categorical else {}

    context.tell(0.2, "Looking for the sources of disagreement")
    report["confusion"] = confusion(tally) if categorical else None
    report["disputed"] = disputed_items(tally)
    report["pairwise"] = pairwise_table(tally)
    report["over_time"] = alpha_over_time(table, tally)
    people = annotator_columns(table, tally)

    context.tell(0.45, "Labelling the items")

    def item_columns(part: Judgments) -> Json:
        scale = {} if part.points is None else scale_columns(part)
        return majority_columns(part, question.min_share) | scale

    columns = item_columns(table)
    if fits_model(table):
        model = fit_dawid_skene(table)
        columns |= model.item_columns()
        people |= model.annotator_columns()
    report["items"], report["annotators"] = item_rows(columns, context), annotator_rows(people, context)

    context.tell(0.8, "Comparing topics and groups")
    groups = break_down(report, table, context, lambda part: summarize(part, context.seed), item_columns)
    _compare(report, table, groups, context)
    report["verdict"] = label_verdict(report)
    return report


def summarize(table: Judgments, seed: int) -> Json:
    return _summary(table, Tally(table, seed))


def _summary(table: Judgments, tally: Tally) -> Json:
    found = {"counts": table.counts(), "measures": tally.measures() | cohen_measures(tally)}
    if table.points is not None:
        found["measures"]["mean"] = _mean_rating(table, table.points, tally.seed)
    if len(table.labels) <= MOST_CATEGORIES:
        given = np.bincount(table.value, minlength=len(table.labels)).tolist()
        found["distribution"] = dict(zip(table.labels, given, strict=True))
    return found


def _mean_rating(table: Judgments, points: Array, seed: int) -> Json:
    sizes = np.bincount(table.item)
    means = np.bincount(table.item, points[table.value])[sizes > 0] / sizes[sizes > 0]
    totals = Bootstrap(len(means), seed).totals(np.column_stack([means, np.ones(len(means))]))
    return from_draws(divide(totals[:, 0], totals[:, 1]), len(means), "There are no answers yet.")


def _per_label(table: Judgments, tally: Tally) -> Json:
    given = np.bincount(table.value, minlength=len(table.labels))
    return {
        label: {"judgments": int(count), "share": number(divide(count, len(table))), "measures": measures}
        for count, (label, measures) in zip(given, tally.per_label().items(), strict=True)
    }


def _warnings(table: Judgments, tally: Tally) -> list[str]:
    found = repeat_warnings(table.repeats) + tally.warnings()
    if single := len(table) - len(tally.table):
        found.append(f"Items with one answer, which do not count towards agreement: {single:,}.")
    if len(table.labels) > MOST_CATEGORIES and table.points is None:
        found.append(
            f"There are {len(table.labels):,} different labels, too many for figures per label. "
            "If they are ratings, choose the ordinal or interval level."
        )
    elif len(table.labels) <= MOST_CATEGORIES and not fits_model(table):
        found.append("There are too many items, annotators and labels together for Dawid–Skene labels.")
    return found


def _compare(report: Json, table: Judgments, groups: dict[str, Array], context: Context) -> None:
    if table.points is None and not 0 < len(table.labels) <= MOST_CATEGORIES:
        return
    outcomes = {}
    if table.points is None:
        # Of two labels, the second's share says the same as the first's.
        tested = table.labels[:1] if len(table.labels) == 2 else table.labels
        outcomes = dict(zip(tested, np.eye(len(table.labels)), strict=False))

    def profile(members: Array) -> Any:
        part = table.only(members[table.annotator])
        return label_profile(part, outcomes) if outcomes else scale_profile(part)

    compare_groups(report, table.items, groups, profile, list(outcomes) or ["mean"], context.correction)


def _by_question(
    items: Column,
    annotators: Column,
    values: Values,
    questions: Sequence[Question],
    asked: Column | None,
    order: Sequence[Any] | None,
    context: Context,
) -> list[Judgments]:
    """One table per question. Other questions' rows are blanked, so all tables share their codes."""
    names = [question.name for question in questions]
    if len(set(names)) < len(names):
        raise DataError("Two questions have the same name.")
    if asked is None and len(names) > 1:
        raise DataError("With several questions, each row must name its question.")
    if unknown := set(() if asked is None else asked).difference(names):
        raise DataError(f"{min(map(str, unknown))!r} is not one of the questions ({', '.join(names)}).")
    tables = []
    for question in questions:
        own = values
        if asked is not None and len(names) > 1:
            own = [
                value if name == question.name else None for name, value in zip(asked, values, strict=True)
            ]
        tables.append(encode_judgments(items, annotators, own, question, order, context.items))
    return tables


def _matched(tables: Sequence[Judgments]) -> list[Judgments]:
    """The rows of those who answered all of these questions about an item, aligned."""
    keys = [table.item * len(table.annotators) + table.annotator for table in tables]
    common = keys[0]
    for key in keys[1:]:
        common = np.intersect1d(common, key, assume_unique=True)
    return [table.only(np.searchsorted(key, common)) for table, key in zip(tables, keys, strict=True)]


def _joint(tables: Sequence[Judgments]) -> Judgments:
    aligned = _matched(tables)
    said = zip(*([table.labels[code] for code in table.value.tolist()] for table in aligned), strict=True)
    labels, value = encode([" / ".join(part.replace("/", "//") for part in parts) for parts in said])
    return replace(aligned[0], labels=labels, value=value, level="nominal", points=None)


def _cross_table(one: Judgments, two: Judgments, first: Question, second: Question, seed: int) -> Json:
    """The test is on the items' majority labels, because answers on one item are not independent."""
    shape = (len(one.labels), len(two.labels))
    left, right = _matched([one, two])
    row, column = majority_codes(one, first.min_share)[0], majority_codes(two, second.min_share)[0]
    both = (row >= 0) & (column >= 0)
    gold, n = crosstab(row[both], column[both], shape).toarray(), int(both.sum())
    test = result("chi_square", "cramers_v", undefined("No item has a label for both questions.", n))
    if n:
        draws = np.random.default_rng(seed).multinomial(n, gold.ravel() / n, DRAWS).reshape(DRAWS, *shape)
        found = chi_square(np.concatenate([gold[None], draws]))
        effect = from_draws(found["effect"], n, "One of the questions has the same label on all items.")
        test = result("chi_square", "cramers_v", effect, *(found[key][0] for key in ("statistic", "df", "p")))
        test["small_counts"] = bool(found["small_counts"][0])
    return {
        "first": first.name,
        "second": second.name,
        "rows": one.labels,
        "columns": two.labels,
        "items": gold.astype(int).tolist(),
        "answers": crosstab(left.value, right.value, shape).toarray().astype(int).tolist(),
        "test": test,
    }
