"""What the reports of all shapes share: their skeleton, and their topics and groups."""

from collections.abc import Callable, Mapping, Sequence
from typing import Final, cast

import numpy as np

from agreement.stats.arrays import Array, Columns, largest, rows
from agreement.stats.context import Context
from agreement.stats.judgments import CodedJudgments, look_up
from agreement.stats.libraries import software
from agreement.stats.results import ITEM_PARTS, AnnotatorRow, FirstQuestion, ItemRow, ReportData, Summary

FORMAT_VERSION = 1
MOST_PARTS = 100


def new_report(shape: str, context: Context) -> ReportData:
    return {
        "format_version": FORMAT_VERSION,
        "shape": shape,
        "seed": context.seed,
        "software": software(),
        "verdict": {"level": "undefined", "headline": "", "measure": None, "advice": []},
        "counts": {"items": 0, "annotators": 0, "judgments": 0},
        "measures": {},
        "items": [],
        "annotators": [],
        "topics": {},
        "targets": {},
        "grouped_by": context.grouped_by,
        "groups": {},
        "comparisons": [],
        "over_time": [],
        "warnings": [],
    }


def with_questions(reports: Sequence[ReportData]) -> ReportData:
    """The first question's report, with all of them under `questions`. Its own long tables are not repeated there."""
    first = reports[0]
    brief: Final = ("question", "level", "counts", "measures", "labels", "verdict")
    questions: dict[str, ReportData | FirstQuestion] = {one["question"]: one for one in reports}
    questions[first["question"]] = cast(FirstQuestion, {key: first[key] for key in brief})
    return first | {"questions": questions, "joint": None, "cross_tables": []}


def each_question(report: ReportData) -> list[ReportData]:
    """What `with_questions` was given."""
    first = {key: part for key, part in report.items() if key not in ("questions", "joint", "cross_tables")}
    return cast(list[ReportData], [first, *list(report.get("questions", {}).values())[1:]])


def parts(names: list[str], table: Mapping[str, str], what: str, warnings: list[str]) -> dict[str, Array]:
    """For each topic, target or group: which of the names belong to it."""
    if not table:
        return {}
    categories, code = look_up(names, table)
    if len(categories) > MOST_PARTS:
        warnings.append(f"There are {len(categories):,} {what}; the {MOST_PARTS} largest are reported.")
    chosen = np.sort(largest(np.bincount(code[code >= 0]), MOST_PARTS))
    return {categories[one]: code == one for one in chosen}


def group_parts(annotators: list[str], context: Context, warnings: list[str]) -> dict[str, Array]:
    outside = sum(not context.groups.get(name) for name in annotators) if context.groups else 0
    if outside:
        warnings.append(
            f"Annotators who are in no group, and count only in the overall figures: {outside:,}."
        )
    return parts(annotators, context.groups, "groups", warnings)


def by_topic(
    report: ReportData, items: list[str], context: Context, summarize: Callable[[Array], Summary]
) -> None:
    """Fills in the topics and the targets. `summarize` is told which of the items belong to each."""
    for section in ITEM_PARTS:
        for name, members in parts(items, getattr(context, section), section, report["warnings"]).items():
            report[section][name] = summarize(members)


def break_down(
    report: ReportData,
    table: CodedJudgments,
    context: Context,
    summarize: Callable[[CodedJudgments], Summary],
    item_columns: Callable[[CodedJudgments], Columns],
) -> dict[str, Array]:
    """Fills in the topics, targets and groups, and returns who is in each group."""
    by_topic(report, table.items, context, lambda members: summarize(table.part(members[table.item])))
    groups = group_parts(table.annotators, context, report["warnings"])
    for name, members in groups.items():
        part = table.part(members[table.annotator])
        report["groups"][name] = {**summarize(part), "items": rows(item_columns(part))}
    return groups


def item_rows(columns: Columns, context: Context) -> list[ItemRow]:
    known = {"topic": context.topics, "target": context.targets}
    added = {key: [table.get(item) for item in columns["item"]] for key, table in known.items() if table}
    return rows({"item": columns["item"], **added, **columns})


def annotator_rows(columns: Columns, context: Context) -> list[AnnotatorRow]:
    if context.groups:
        columns = {**columns, "group": [context.groups.get(name) or None for name in columns["annotator"]]}
    return [row for row in rows(columns) if row["judgments"]]
