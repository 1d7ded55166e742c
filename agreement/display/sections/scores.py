"""The sections on what was found about the items."""

from collections.abc import Iterator, Sequence
from typing import Any, get_args

from agreement.display.blocks import Block, Chart, Column, NoteBlock, ReportSection, Row, TableBlock, Wording
from agreement.display.charts import plots
from agreement.display.sections.sets import worded_set
from agreement.display.tables import ITEM, JUDGMENTS, flat, flat_all, matrix_table
from agreement.display.words import SCORES, interval, measure_name, one_line, written
from agreement.stats.results import ReportData, Score

ITEM_COLUMNS = [
    Column("ranking", "Ranking", "text"),
    Column("agreement_score", "Agreement score", ranged=True),
    Column("share_agree", "Share agreeing", "share", ranged=True),
    Column("counting_score", "Counting score", ranged=True),
    Column("model_score", "Model score", ranged=True),
    Column("support_score", "Support", ranged=True),
    Column("oppose_score", "Oppose", ranged=True),
    Column("mean", "Mean", ranged=True),
    Column("median", "Median", "rough", ranged=True),
    Column("label", "Majority", "text"),
    Column("labels", "Majority", "text"),
    Column("shares", "Ticked by", "text"),
    Column("share", "Its share", "share"),
    Column("model_label", "Dawid–Skene", "text"),
    Column("model_confidence", "Its score"),
    Column("span_targets", "Specific targets", "text"),
    JUDGMENTS,
]
SUPPORT = (
    "The table of items also has support and oppose scores: how strongly those who agree with an item favour it, "
    "and how strongly those who disagree reject it. They take best to mean most supported."
)
HIDDEN = "The majority on an earlier question does not lead to this one"
CORRELATIONS = ("pearson_r", "pearson_r_within", "spearman_rho")


def main_score(report: ReportData) -> Score | None:
    if "score" in report:
        return report["score"]
    return next((score for score in get_args(Score) if report["items"] and score in report["items"][0]), None)


def ranked_by(row: Row, score: str) -> float:
    return row["shrunk_score" if "shrunk_score" in row else score]


def rankings(rows: Sequence[Row], score: str) -> list[tuple[str, list[Row]]]:
    """The items that have the score, highest first. Those that were never compared stand in rankings apart."""
    found: dict[str, list[Row]] = {}
    known = (row for row in rows if row[score] is not None)
    for row in sorted(known, key=lambda row: (-ranked_by(row, score), -row[score])):
        found.setdefault(row.get("ranking") or "", []).append(row)
    return sorted(found.items())


def item_columns(rows: Sequence[Row]) -> list[Column]:
    first = rows[0] if rows else {}
    hidden: tuple[str, ...] = ("share", "model_confidence") if "mean" in first else ()
    if "span_targets" in first and not any(row["votes"] for row in rows):
        hidden += ("label", "share", "model_label", "model_confidence")
    hidden += () if any(row.get("ranking") for row in rows) else ("ranking",)
    return [column for column in ITEM_COLUMNS if column.key in first and column.key not in hidden]


def support_of(report: ReportData) -> dict[str, Any] | None:
    return (report.get("joined") or {}).get("support")


def with_support(rows: Sequence[Row], support: dict[str, Any] | None) -> Sequence[Row]:
    """The items' rows with their support and oppose scores, if there are any."""
    if not support or not support["items"]:
        return rows
    sides, blank = {row["item"]: row for row in support["items"]}, dict.fromkeys(support["items"][0])
    return [{**sides.get(row["item"], blank), **row} for row in rows]


def worded(row: Row, question: str | None, wording: Wording) -> Row:
    """An item's row with its labels as they are called now."""
    hidden = dict.fromkeys(("label_undefined", "labels_undefined") * (row.get("applies") is False), HIDDEN)
    if "labels" in row:
        return {**row, **worded_set(row, question, wording), **hidden}
    if "label" not in row:
        return row
    labels = {key: wording.label(question, row.get(key)) for key in ("label", "model_label")}
    if row["label"] is None and row["judgments"]:
        labels["label_undefined"] = row.get("excluded") or "Disputed"
    if "span_targets" in row:
        labels["span_targets"] = ", ".join(
            f"{wording.label('spans', one['target'])}: {one['stance'] or 'disputed'}"
            for one in row["span_targets"]
        )
    return {**row, **labels, **hidden}


def scores(report: ReportData, wording: Wording) -> ReportSection:
    score, question = main_score(report), report.get("question")
    rows = with_support(report["items"], support_of(report))
    given = [(wording.label(question, key), count) for key, count in report.get("distribution", {}).items()]
    blocks: list[Block | None] = [plots.bars("distribution", "Answers per label", given, "Answers")]
    note = "A tie has no majority."
    if any(column.key == "model_confidence" for column in item_columns(rows)):
        note += " The Dawid–Skene score ranks labels by how sure the model is. It overstates the chance of being right."
    if score:
        apart = rankings(rows, score)
        rows = [row for _, own in apart for row in own] + [row for row in rows if row[score] is None]
        note = (
            "The highest score comes first." if len(apart) < 2 else "Ranking by ranking, the highest first."
        )
        if rows and "shrunk_score" in rows[0]:
            note += " A score from few answers is ranked closer to the middle."
        known = sorted((row for row in rows if row[score] is not None), key=lambda row: -row[score])
        values, span = [row[score] for row in known], None if score in ("mean", "model_score") else (-1, 1)
        if len(apart) == 1:
            blocks.append(
                plots.ranked("ranked", "Items ranked by score", known, score, SCORES[score], wording)
            )
        blocks.append(plots.histogram("histogram", "How the scores are spread", values, SCORES[score], span))
    listed = (worded(row, question, wording) for row in rows)
    blocks.append(TableBlock("items", "Items", [ITEM, *item_columns(rows)], listed, note, len(rows)))
    title = f"Each item’s {'score' if score else 'labels' if 'shares' in report else 'label'}"
    return ReportSection("scores", title, [*blocks, _neighbours(rows)], folded=True)


def _neighbours(rows: Sequence[Row]) -> TableBlock:
    close = (
        {"item": row["item"], "neighbours": [one for one in row["neighbours"] if one.get("beyond_chance")]}
        for row in rows
        if row.get("neighbours")
    )
    having = [row for row in close if row["neighbours"]]
    having.sort(key=lambda row: -row["neighbours"][0]["similarity"])
    pairs = (
        {"item": row["item"], "neighbour": other["item"], "similarity": other["similarity"]}
        for row in having
        for other in row["neighbours"]
    )
    columns = [ITEM, Column("neighbour", "Is judged like", "item"), Column("similarity", "Similarity")]
    note = "Of each item’s five nearest by the cosine of people’s answers, those that are nearer than chance explains."
    count = sum(len(row["neighbours"]) for row in having)
    return TableBlock("neighbours", "Items that are judged alike", columns, pairs, note, count)


def cross_tables(report: ReportData, wording: Wording) -> Iterator[ReportSection]:
    for number, cross in enumerate(report.get("cross_tables", []), 1):
        first, second, test, key = cross["first"], cross["second"], cross["test"], f"cross-{number}"
        down = [wording.label(first, label) for label in cross["rows"]]
        across = [wording.label(second, label) for label in cross["columns"]]
        if not any(map(any, cross["answers"] or cross["items"])):
            continue
        effect = test["effect"]
        tested = test["undefined"] or (
            f"On the items’ majority labels: χ²({test['df']:.0f}) = {written(test['statistic'], 'rough')}, "
            f"p {p_value(test['p'])}, Cramér’s V = {written(effect['value'])} "
            f"({interval(effect['low'], effect['high']) or 'no interval'}), n = {effect['n']:,}."
        )
        title = one_line(f"{first} by {second}")
        blocks: list[Block] = [
            NoteBlock(tested),
            matrix_table(f"{key}-items", f"Items: {title}", first, down, across, cross["items"], "count"),
        ]
        # A file of counts does not say which answers were given together.
        if answers := cross["answers"]:
            data = {"rows": down, "columns": across, "cells": answers, "style": "count", "x": second}
            data |= {"y": first, "span": [0, max(map(max, answers))]}
            said = f"The answers to {first} against those to {second}."
            blocks += [
                Chart(key, f"Answers: {title}", "heat", data, said),
                matrix_table(f"{key}-answers", f"Answers: {title}", first, down, across, answers, "count"),
            ]
        yield ReportSection(key, f"Cross-table: {title}", blocks, folded=number > 1)


def p_value(p: float) -> str:
    return written(p, "p") if p < 0.001 else f"= {written(p, 'p')}"


def other_round(report: ReportData) -> ReportSection | None:
    if not (joined := report.get("joined")):
        return None
    found, name = joined["correlation"], joined["with"]
    ours, theirs = (SCORES[score] for score in found["scores"])
    points = [(point["first"], point["second"]) for point in found["items"]]
    measures = [key for key in CORRELATIONS if key in found["measures"]]
    rows = [
        {"who": who, **part["counts"], **flat_all(part["measures"])}
        for who, part in [("Everybody", found), *found["groups"].items()]
    ]
    columns = [
        Column("who", "Among", "text"),
        *(Column(key, measure_name(key), ranged=True) for key in measures),
        Column("items", "Items", "count"),
    ]
    divisions = [
        {"round": title, **flat("division", one["measures"]["division"])}
        for title, one in zip(("This round", name), found["rounds"], strict=True)
        if "division" in one.get("measures", {})
    ]
    divided = [Column("round", "Round", "text"), Column("division", measure_name("division"), ranged=True)]
    axes = (ours, theirs) if ours != theirs else (f"{ours} here", f"{theirs} in {name}")
    both = [ITEM, Column("first", axes[0]), Column("second", axes[1])]
    blocks: list[Block | None] = []
    if reason := joined.get("no_support"):
        blocks.append(NoteBlock(f"There are no support and oppose scores. {reason}"))
    if joined["support"]:
        blocks.append(NoteBlock(f"{SUPPORT} {' '.join(joined['support']['warnings'])}"))
    blocks += [
        plots.scatter(
            "rounds", "One score against the other", points, axes, found["measures"]["pearson_r"], False
        ),
        TableBlock("correlation", "Correlation of the scores", columns, rows, whole=True),
        TableBlock("divisions", "How divided people are", divided, divisions if len(divisions) == 2 else []),
        TableBlock("rounds", "Both scores of each item", both, found["items"]),
    ]
    return ReportSection("other-round", f"Compared with {name}", blocks)
