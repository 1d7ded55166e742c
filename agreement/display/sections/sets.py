"""What a report shows of a question whose answer is a set of labels."""

from collections.abc import Iterator
from typing import Any

from agreement.display.blocks import Block, Column, Row, TableBlock, Wording
from agreement.display.charts import plots
from agreement.display.tables import bar, flat, parts_table
from agreement.display.words import LEVELS, counted, interval, written
from agreement.stats.results import ReportData

MOST_OPTIONS = 20
UNSETTLED = {"outside_limits": "The options that most ticked are no answer that the question allows"}


def options_at_a_glance(report: ReportData, wording: Wording) -> TableBlock:
    rows = [
        {"name": wording.label(report["question"], key), **part}
        | flat("alpha", part["measures"]["krippendorff_alpha"])
        for key, part in report["labels"].items()
    ]

    def glance(row: Row) -> dict[str, Any]:
        word, tone = LEVELS[row["trust"]]
        trust = {"figure": f"α {written(row['alpha'], 'short')}", "word": word, "tone": tone}
        ticked = f"{row['judgments']:,} of {counted(row['offered'], 'answer')}"
        return {
            **({"figure": "No α"} if row["alpha"] is None else trust),
            "detail": ", ".join(
                filter(None, [interval(row["alpha_low"], row["alpha_high"], "short"), ticked])
            ),
            "bar": bar([row["share"] or 0], ["series-1"]),
        }

    columns = [
        Column("name", "Option", "text"),
        Column("share", "Share of the answers", "share"),
        Column("alpha", "Krippendorff’s α", ranged=True),
        Column("judgments", "Times ticked", "count"),
        Column("offered", "Times offered", "count"),
    ]
    note = "A bar is the share of the answers that tick the option. α, with its 95% interval, is for that option alone."
    return TableBlock("options", "Each option", columns, rows, note, glance=glance, ends=(MOST_OPTIONS, 0))


def per_option(report: ReportData, wording: Wording) -> Iterator[Block | None]:
    options = [(wording.label(report["question"], key), part) for key, part in report["labels"].items()]
    measures = ("krippendorff_alpha", "fleiss_kappa", "specific_agreement")
    table = parts_table("labels", "Per option", "Option", options, measures, "Ticked against not ticked.")
    table.columns[-1] = Column("judgments", "Times ticked", "count")
    yield plots.ranges_of("labels", "α by option", table, "krippendorff_alpha")
    yield table


def worded_set(row: Row, question: str | None, wording: Wording) -> dict[str, Any]:
    """The cells of an item's row that name options."""
    shares = (f"{wording.label(question, key)} {share:.0%}" for key, share in row["shares"].items() if share)
    cells: dict[str, Any] = {"shares": ", ".join(shares)}
    if row["labels"] is not None:
        cells["labels"] = ", ".join(wording.label(question, key) for key in row["labels"]) or "Nothing ticked"
    elif row["disputed"]:
        undecided = ", ".join(wording.label(question, key) for key in row["undecided"])
        cells["labels_undefined"] = UNSETTLED.get(row["unsettled"], f"Disputed: {undecided}")
    return cells
