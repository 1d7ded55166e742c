"""The sections on how reliable a round is, and why it is not more so."""

from collections.abc import Iterator

from agreement.analysis.shapes import AGREEMENT, ANSWERS
from agreement.display import tables
from agreement.display.blocks import Block, Chart, Column, ReportSection, TableBlock, Wording
from agreement.display.charts import plots
from agreement.display.sections.sets import per_option
from agreement.display.tables import flat, matrix_table, parts_table
from agreement.display.words import MEASURES, measure_name, style_of, written
from agreement.stats.results import ITEM_PARTS, Measures, ReportData
from studies.kinds import Shape

KAPPAS = ("cohen_kappa", "cohen_kappa_linear", "cohen_kappa_quadratic")
SPREAD = " The range of a split-half figure is the spread of its random splits, not a confidence interval."
HOLDS_FOR = {
    "these_annotators": " It holds for these annotators; others might agree more or less.",
    "a_crowd": " Those of agreement allow for other annotators from the same pool.",
}


def reliability(report: ReportData, wording: Wording) -> ReportSection:
    note = "Each value comes with its 95% interval."
    of_sets = Shape(report["shape"]).traits.is_set
    alpha, half = map(
        report["measures"].get, ("masi_alpha" if of_sets else "krippendorff_alpha", "split_half")
    )
    note += HOLDS_FOR.get(alpha.get("holds_for", ""), "") if alpha else ""
    note += SPREAD if half and half.get("range") else ""
    if Shape(report["shape"]).traits.measures_consensus:
        note += " Here α and κ describe consensus, not quality."
    if of_sets:
        note += " All but MASI α take the whole set as one label."
    blocks: list[Block | None] = [
        _all_measures(report["measures"], note),
        _exclusions(report),
        *(per_option if of_sets else _per_label)(report, wording),
        _span_question(report, wording),
        *_per_part(report),
        *_per_question(report),
    ]
    return ReportSection("reliability", "Reliability", blocks, folded=True)


def diagnosis(report: ReportData, wording: Wording) -> ReportSection:
    confusion, confused, coincidences = _confusion(report, wording)
    blocks: list[Block | None] = [confusion, confused, _disputed(report, wording), _annotators(report)]
    blocks += [*_pairwise(report), coincidences, _habits(report, wording), *_over_time(report)]
    return ReportSection("diagnosis", "Where people differ", blocks, folded=True)


def _all_measures(measures: Measures, note: str) -> TableBlock:
    said_apart = ("value_n", "value_undefined")
    rows = [
        {
            "measure": name,
            **{cell: value for cell, value in flat("value", found).items() if cell not in said_apart},
            "value_style": style_of(measure),
            "n": found["n"],
            "note": found["undefined"] or meaning,
        }
        for measure, (name, meaning) in MEASURES.items()
        if (found := measures.get(measure))
    ]
    rows.sort(key=lambda row: row["value"] is None)
    columns = [
        Column("value", "Value", ranged=True),
        Column("n", "n", "count"),
        Column("note", "Note", "note"),
    ]
    return TableBlock("measures", "All measures", [tables.MEASURE, *columns], rows, note, whole=True)


def _exclusions(report: ReportData) -> TableBlock | None:
    if not (whole := report.get("with_excluded")):
        return None
    rows = [
        {"measure": title, "value": report["counts"].get(key), "everybody": whole["counts"].get(key)}
        | {"value_style": "count", "everybody_style": "count"}
        for key, title in (("annotators", "People"), ("judgments", "Judgments"))
    ]
    rows += [
        {"measure": measure_name(key), **flat("value", ours), **flat("everybody", theirs)}
        | {"value_style": style_of(key), "everybody_style": style_of(key)}
        for key in MEASURES
        if (ours := report["measures"].get(key))
        and (theirs := whole["measures"].get(key))
        and not (ours["undefined"] and theirs["undefined"])
    ]
    sides = {"value": "Without the excluded", "everybody": "With the excluded"}
    columns = [tables.MEASURE, *(Column(key, title, ranged=True) for key, title in sides.items())]
    note = f"Excluded participants: {len(report['exclusions']):,}. All other figures leave them out."
    return TableBlock("exclusions", "With and without excluded participants", columns, rows, note, whole=True)


def _per_label(report: ReportData, wording: Wording) -> Iterator[Block | None]:
    question, measures = report.get("question"), ("krippendorff_alpha", "fleiss_kappa", "specific_agreement")
    labels = [(wording.label(question, key), part) for key, part in report.get("labels", {}).items()]
    yield parts_table("labels", "Per label", "Label", labels, measures, "Each label against all the others.")
    targets = [
        (wording.label("spans", key), {**part, "counts": {"judgments": part["marked"]}})
        for key, part in report.get("span_targets", {}).items()
    ]
    note = "Where the spans begin and end plays no part."
    table = parts_table("span-targets", "Per specific target", "Target", targets, AGREEMENT, note)
    table.columns[-1] = Column("judgments", "Times marked", "count")
    yield plots.ranges_of("span-targets", "α by specific target", table, "krippendorff_alpha")
    yield table


def _span_question(report: ReportData, wording: Wording) -> TableBlock | None:
    if not (carried := report.get("span_question")):
        return None
    parts = [
        ("All targets", carried),
        *((wording.label("spans", key), one) for key, one in carried["targets"].items()),
    ]
    note = "Spans on one target that overlap are one passage. Agreement is among those who marked it."
    table = parts_table("span-question", "The question about each span", "Target", parts, AGREEMENT, note)
    table.columns = [
        Column("items", "Passages", "count") if one.key == "items" else one for one in table.columns
    ]
    return table


def _per_part(report: ReportData) -> Iterator[Block | None]:
    measures = ANSWERS[Shape(report["shape"])].part_measures
    if "model_reliability" in report["measures"]:
        measures = ("model_reliability", "judgments_per_item")
    for key in ITEM_PARTS:
        what = key.removesuffix("s")
        table = parts_table(key, f"Per {what}", what.capitalize(), report[key].items(), measures)
        yield plots.ranges_of(key, f"{measure_name(measures[0])} by {what}", table, measures[0])
        yield table


def _per_question(report: ReportData) -> Iterator[TableBlock]:
    if len(questions := report.get("questions", {})) > 1:
        joint = [("All questions as one label", whole)] if (whole := report["joint"]) else []
        measures = (*AGREEMENT, "masi_alpha")
        yield parts_table("questions", "Per question", "Question", [*questions.items(), *joint], measures)


def _confusion(
    report: ReportData, wording: Wording
) -> tuple[Chart | None, TableBlock | None, TableBlock | None]:
    found, question = report.get("confusion"), report.get("question")
    if not found or len(found["labels"]) < 2 or not any(map(any, found["matrix"])):
        return None, None, None
    names = [wording.label(question, key) for key in found["labels"]]
    rows = [
        pair | {side: wording.label(question, pair[side]) for side in ("first", "second")}
        for pair in found["pairs"]
    ]
    columns = [
        Column("first", "Label", "text"),
        Column("second", "Confused with", "text"),
        Column("share_of_disagreement", "Share of all disagreement", "share"),
    ]
    if report["level"] == "nominal" and len(names) > 2:
        columns.append(Column("alpha_if_merged", "α if merged"))
    shares = [[cell / sum(row) if any(row) else None for cell in row] for row in found["matrix"]]
    data = {"rows": names, "columns": names, "cells": shares, "style": "share", "span": [0, 1]}
    data |= {"x": "…another said", "y": "When one annotator said…"}
    said = "Most confused are {first} and {second}.".format(**rows[0]) if rows else "No labels are confused."
    weighed = "A disagreement counts by the distance between its labels." * (report["level"] != "nominal")
    return (
        Chart("confusion", "Confusion between labels", "heat", data, said, "Each row adds up to 100%."),
        TableBlock("confused-labels", "Most confused labels", columns, rows, weighed),
        matrix_table("confusion", "Coincidence matrix", "Label", names, names, found["matrix"], "rough"),
    )


def _disputed(report: ReportData, wording: Wording) -> TableBlock:
    question = report.get("question")
    rows = [
        row | {"answers": ", ".join(f"{wording.label(question, k)} ×{n}" for k, n in row["answers"].items())}
        for row in report["disputed"]
    ]
    note = "A disagreement of 1 is what chance would give."
    if Shape(report["shape"]).traits.compares_items:
        note = (
            "The share of appearances in which the same tuple had the item picked both as best and as worst."
        )
    columns = [tables.ITEM, Column("answers", "Answers", "text"), Column("disagreement", "Disagreement")]
    return TableBlock("disputed", "Most disputed items", columns, rows, note)


def _annotators(report: ReportData) -> TableBlock:
    people = sorted(
        report["annotators"],
        key=lambda row: ((fit := row.get("weight", row.get("agreement_with_rest"))) is None, fit),
    )
    columns = [
        tables.PARTICIPANT,
        Column("agreement_with_rest", "Agreement with the rest", ranged=True),
        Column("weight", "Weight"),
        Column("alpha_without", "α without them"),
        Column("offset", "Rates higher by"),
        Column("model_accuracy", "Accuracy, as Dawid–Skene estimates it"),
        Column("differs", "Differs beyond chance", "text"),
        Column("share_agree", "Agrees with", "share"),
        Column("no_better_than_chance", "Found to follow no ranking", "text"),
        tables.JUDGMENTS,
    ]
    note = "Those who differ most come first."
    if Shape(report["shape"]).traits.is_own_view:
        note += " Holding another view is no ground for exclusion."
    columns = [column for column in columns if people and column.key in people[0]]
    return TableBlock("annotators", "Each participant against the rest", columns, people, note)


def _habits(report: ReportData, wording: Wording) -> TableBlock | None:
    people = [row for row in report["annotators"] if "confusion" in row]
    if not people:
        return None
    names = [wording.label(report["question"], key) for key in report["labels"]]
    keys = [f"said_{key}" for key in report["labels"]]
    rows = (
        {"annotator": person["annotator"], "truth": name, **dict(zip(keys, shares, strict=True))}
        for person in people
        for name, shares in zip(names, person["confusion"], strict=True)
    )
    columns = [
        tables.PARTICIPANT,
        Column("truth", "Model’s label", "text"),
        *(Column(key, f"Says {name}", "share") for key, name in zip(keys, names, strict=True)),
    ]
    title, note = "Each participant’s confusion matrix", "As estimated by the Dawid–Skene model."
    return TableBlock("annotator-confusion", title, columns, rows, note, len(people) * len(names))


def _pairwise(report: ReportData) -> Iterator[Block]:
    found = report.get("pairwise")
    if not found or not found["pairs"]:
        return
    names, pairs = found["annotators"], sorted(found["pairs"], key=lambda pair: -pair["n"])
    kappas = {frozenset((pair["first"], pair["second"])): pair["cohen_kappa"] for pair in pairs}
    note = f"The {len(names)} who answered most; {found['left_out']:,} are left out." * bool(
        found["left_out"]
    )
    columns = [
        *tables.PAIR,
        *(Column(key, measure_name(key), ranged=True) for key in KAPPAS if key in pairs[0]),
        Column("percent_agreement", "Observed agreement", "share"),
        Column("n", "Shared items", "count"),
    ]
    yield TableBlock("pairwise", "Pairs of participants", columns, pairs, note)
    known = [kappa for kappa in kappas.values() if kappa is not None]
    if len(names) < 3 or not known:
        return
    grid = [[kappas.get(frozenset((one, other))) for other in names] for one in names]
    data = {"rows": names, "columns": names, "cells": grid, "style": "number", "span": [-1, 1]}
    said = f"Cohen’s κ runs from {written(min(known))} to {written(max(known))}."
    yield Chart("pairwise", "Cohen’s κ between participants", "heat", data, said, note)


def _over_time(report: ReportData) -> Iterator[Block | None]:
    if not (stretches := report["over_time"]):
        return
    measures = list(stretches[0]["measures"])
    named = [(f"{row['first']:,} to {row['last']:,}", row) for row in stretches]
    table = parts_table("over-time", "Reliability over time", "Answers", named, measures)
    yield plots.trend("over-time", table.title, list(table.rows), measures[0], measure_name(measures[0]))
    yield table
