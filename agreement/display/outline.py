"""A whole report laid out, and the bounded part of it that a page shows."""

import re
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from itertools import islice
from typing import Any, TypeVar, cast

from agreement.analysis.shapes import ANSWERS
from agreement.display.blocks import Chart, Glance, NoteBlock, ReportSection, Row, TableBlock, Wording
from agreement.display.charts.pictures import size_of
from agreement.display.methods.paragraph import methods_paragraph
from agreement.display.sections import findings, people, reliability, scores, stand_ins
from agreement.display.tables import cells
from agreement.display.words import LEVELS, interval, measure_name, style_of, written
from agreement.stats.results import ReportData
from studies.assignment.pools import CONDITION
from studies.documents.section import suggestion
from studies.errors import Missing
from studies.kinds import Shape

T = TypeVar("T")
VERSION = 6
ROWS_SHOWN = 5
FEWEST_SKIPPED = 3
# Tables that repeat a chart or go into fine detail start out closed.
FOLDED = (
    "neighbours",
    "uniting",
    "pairwise",
    "confusion",
    "annotator-confusion",
    "over-time",
    "group-items",
    "rounds",
    "participant-map",
)
# Holding another view is no fault, so a page about opinions sets nobody against anybody.
# The tables can still be asked for by name.
PEOPLE_AGAINST_PEOPLE = ("pairwise", "annotators", "similar-participants")


def questions(report: ReportData) -> list[ReportData]:
    """The report on each question. Most rounds have one."""
    return [report, *cast(list[ReportData], list(report.get("questions", {}).values())[1:])]


def sections(report: ReportData, wording: Wording) -> list[ReportSection]:
    """The sections on one question, without what is empty: the findings, and folded behind them the rest."""
    if Shape(report["shape"]).traits.is_free_text or not report["counts"]["judgments"]:
        return []
    groups = list(people.groups(report, wording))
    # An experiment is run for the comparison of its conditions.
    tested = groups[1:2] if (report["grouped_by"] or "").casefold() == CONDITION else []
    found = [
        *tested,
        findings.findings(report, wording),
        people.weights(report),
        *(one for one in groups if not any(one is first for first in tested)),
        people.opinion_map(report),
        scores.other_round(report),
        *scores.cross_tables(report, wording),
        stand_ins.model_annotators(report),
        scores.scores(report, wording),
        reliability.reliability(report, wording),
        reliability.diagnosis(report, wording),
    ]
    for section in filter(None, found):
        section.blocks = [
            one for one in section.blocks if (one.count if isinstance(one, TableBlock) else one)
        ]
    return [section for section in found if section and section.blocks]


def _key(key: str, question: int) -> str:
    return key if question == 1 else f"question-{question}-{key}"


def blocks(report: ReportData, wording: Wording) -> Iterator[tuple[str, TableBlock | Chart]]:
    """Every table and chart, under the name that it is downloaded by."""
    for number, part in enumerate(questions(report), 1):
        for section in sections(part, wording):
            for block in section.blocks:
                if isinstance(block, TableBlock | Chart):
                    yield _key(block.key, number), block


def named(kind: str, found: Mapping[str, T], key: str) -> T:
    if key not in found:
        raise Missing(f"The report has no {kind} “{key}”. {suggestion(key, list(found))}")
    return found[key]


def shown_blocks(outline: dict[str, Any], kind: str) -> Iterator[dict[str, Any]]:
    """The outline's blocks of the kind `table` or `chart`."""
    for part in outline["questions"]:
        for section in part["sections"]:
            yield from section[f"{kind}s"]


def find_chart(outline: dict[str, Any], key: str) -> dict[str, Any]:
    return named("chart", {chart["key"]: chart for chart in shown_blocks(outline, "chart")}, key)


def make_outline(report: ReportData, wording: Wording, rows: int = ROWS_SHOWN) -> dict[str, Any]:
    """Plain data for the templates, whose size does not grow with the number of items or people."""
    joined = report.get("joined")
    return {
        "version": VERSION,
        "methods": methods_paragraph(report),
        "reading": (report.get("source") or {}).get("reading", []),
        "simulated": report.get("simulated", 0),
        "model_annotators": report.get("model_annotators", []),
        "grouped_by": report["grouped_by"],
        "compared_with": joined and joined["with"],
        "questions": [
            {
                "number": number,
                "name": part.get("question"),
                **headline(part),
                **_with_scope(part, wording),
                "warnings": part["warnings"],
                "sections": [
                    _section(one, part["shape"], number, wording, rows) for one in sections(part, wording)
                ],
            }
            for number, part in enumerate(questions(report), 1)
        ],
    }


def _with_scope(report: ReportData, wording: Wording) -> dict[str, str]:
    """The headline of a set or a follow-up is too long for a heading, so what it holds for stands below it."""
    if not (Shape(report["shape"]).traits.is_set or report.get("shown_if")):
        return {}
    finding, *rest = report["verdict"]["headline"].partition(" That is ")
    scope = re.sub("“(.+?)”", lambda key: f"“{wording.label(report.get('question'), key[1])}”", "".join(rest))
    return {"finding": finding, "scope": scope.strip()}


def headline(report: ReportData) -> dict[str, Any]:
    """The verdict, with the few figures that stand beside it."""
    word, tone = LEVELS[report["verdict"]["level"]]
    figures, leading = [], ANSWERS[Shape(report["shape"])].leading_measures
    for key in dict.fromkeys([report["verdict"]["measure"] or "", *leading]):
        found, style = report["measures"].get(key), style_of(key)
        if found and not found["undefined"]:
            ends = interval(found["low"], found["high"], style, found.get("range"))
            figures.append(
                {"name": measure_name(key), "text": written(found["value"], style), "detail": ends}
            )
    counts = [
        f"{count:,} {one if count == 1 else key.replace('annotators', 'people')}"
        for key, one in (("items", "item"), ("annotators", "person"), ("judgments", "judgment"))
        if (count := report["counts"].get(key)) is not None
    ]
    if weighted := report.get("weighted"):
        counts.append(f"weighted to an effective sample of {weighted['effective_n']:,.0f}")
    verdict = {**report["verdict"], "word": word, "tone": tone}
    return {"verdict": verdict, "figures": figures, "size": ", ".join(counts)}


def rows_shown(table: TableBlock, most: int) -> int:
    count = table.count or 0
    return count if table.whole or count <= 2 * most else most


def shown_table(table: TableBlock, rows: Sequence[Row], wording: Wording) -> dict[str, Any]:
    return {
        "title": table.title,
        "note": table.note,
        "count": table.count,
        "columns": [
            {"key": one.key, "title": one.title, "numeric": one.numeric} for one in table.shown_columns
        ],
        "rows": [cells(table, row, wording) for row in rows],
    }


def _at_a_glance(table: TableBlock, glance: Glance, wording: Wording) -> dict[str, Any]:
    """`after` counts the rows that are left out before this one."""
    rest, (head, tail) = iter(table.rows), table.ends
    if tail and (table.count or 0) <= head + tail + FEWEST_SKIPPED:
        head, tail = table.count or 0, 0
    rows = [*islice(rest, head), *(deque(rest, tail) if tail else ())]
    shown, skipped = shown_table(table, rows, wording), (table.count or 0) - len(rows)
    return shown | {
        "glances": [
            glance(row) | {"name": own[0], "after": skipped if place == head else 0}
            for place, (row, own) in enumerate(zip(rows, shown["rows"], strict=True))
        ]
    }


def _section(
    section: ReportSection, shape: str, question: int, wording: Wording, most: int
) -> dict[str, Any]:
    off_page = PEOPLE_AGAINST_PEOPLE if Shape(shape).traits.measures_consensus else ()

    def table(block: TableBlock) -> dict[str, Any]:
        if block.glance:
            shown = _at_a_glance(block, block.glance, wording)
        else:
            shown = shown_table(block, list(islice(block.rows, rows_shown(block, most))), wording)
        folded = block.key in FOLDED or block.key.endswith("-answers")
        return shown | {"key": _key(block.key, question), "folded": folded}

    def chart(block: Chart) -> dict[str, Any]:
        found = asdict(block) | {"key": _key(block.key, question)}
        return found | {"size": size_of(found)}

    found = [block for block in section.blocks if block and getattr(block, "key", "") not in off_page]
    return {
        "key": _key(section.key, question),
        "title": section.title,
        "folded": section.folded,
        "notes": [block.text for block in found if isinstance(block, NoteBlock)],
        "charts": [chart(block) for block in found if isinstance(block, Chart)],
        "tables": [table(block) for block in found if isinstance(block, TableBlock)],
    }
