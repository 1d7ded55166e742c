"""The part of a report that sets models beside people."""

from typing import Any

from agreement.display.blocks import Block, Column, NoteBlock, ReportSection, TableBlock
from agreement.display.tables import MEASURE, flat_all
from agreement.display.words import counted, interval, measure_name, style_of, written
from agreement.stats.results import ReportData

SIDES = {"model": "Model with a person", "people": "Person with a person", "difference": "Difference"}
FEWEST_UNITS = 20


def model_annotators(report: ReportData) -> ReportSection | None:
    blocks: list[Block] = []
    for entry in report.get("model_annotators", ()):
        blocks += [NoteBlock(f"{entry['title']}: {verdict_on(entry)}"), comparison_table(entry)]
    return ReportSection("models", "Models beside people", blocks) if blocks else None


def verdict_on(entry: dict[str, Any]) -> str:
    """It goes by the first question's first measure."""
    row = entry["comparisons"][0]
    change, style = row["difference"], style_of(row["measure"])
    if change["undefined"]:
        return f"There is nothing to compare yet. {change['undefined']}"
    if change["n"] < FEWEST_UNITS or change["low"] is None:
        return f"It is too early to tell from {counted(change['n'], 'unit')}."
    model, people = (written(row[side]["value"], style) for side in ("model", "people"))
    span = (
        f"{measure_name(row['measure'])} for “{row['question']}” is {model} against their {people} "
        f"(difference: {interval(change['low'], change['high'], style)})"
    )
    if change["low"] <= 0 <= change["high"]:
        return f"These units do not tell it apart from a person. {span}."
    return f"It agrees with people {'less' if change['high'] < 0 else 'more'} than they do with each other. {span}."


def comparison_table(entry: dict[str, Any]) -> TableBlock:
    rows = [
        {
            "measure": f"{row['question']}: {measure_name(row['measure'])}",
            **flat_all({side: row[side] for side in SIDES}),
            **{f"{side}_style": style_of(row["measure"]) for side in SIDES},
            "units": row["model"]["n"],
        }
        for row in entry["comparisons"]
        if row["model"]["n"]
    ]
    columns = [
        MEASURE,
        *(Column(side, title, ranged=True) for side, title in SIDES.items()),
        Column("units", "Units", "count"),
    ]
    note = f"One answer against one answer, on the same units, with 95% intervals. {left_out(entry)}"
    return TableBlock(
        f"model-{entry['id']}", f"{entry['title']} (model-labelled)", columns, rows, note.strip(), whole=True
    )


def left_out(entry: dict[str, Any]) -> str:
    counts = entry["counts"]
    reasons = {
        "with no valid answer from the model": counts["malformed"] + counts["declined"] + counts["unknown"],
        "that the model was trained on": counts["learned"],
    }
    parts = [f"{counted(count, 'unit')} {reason}" for reason, count in reasons.items() if count]
    return f"This leaves out {' and '.join(parts)}." if parts else ""


def method_of(entry: dict[str, Any]) -> str:
    """Sentences for the methods paragraph. Nothing is said of a model that could not be compared."""
    row = entry["comparisons"][0]
    if row["difference"]["undefined"] or row["difference"]["low"] is None:
        return ""
    style = style_of(row["measure"])
    model, people = (
        f"{written(one['value'], style)} (95% CI {interval(one['low'], one['high'], style)})"
        for one in (row["model"], row["people"])
    )
    name = ", ".join(entry["answered_by"]) or entry["title"]
    version = entry["instructions_version"]
    given = f" from version {version} of the instructions" if version else ""
    if (temperature := entry.get("temperature")) is not None:
        given += f" at temperature {temperature:g}"
    return (
        f"A model, {name}, answered {counted(entry['counts']['answered'], 'unit')}{given} "
        f"({' to '.join(dict.fromkeys(entry['dates']))}); its answers are not among the judgments. On "
        f"{counted(row['model']['n'], 'unit')}, {measure_name(row['measure'])} for “{row['question']}” was {model} "
        f"between the model and a person, and {people} between two people. {left_out(entry)}"
    ).strip()
