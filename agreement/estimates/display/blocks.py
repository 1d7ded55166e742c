"""Estimates as tables and charts."""

from collections.abc import Sequence
from typing import Any

from agreement.display.blocks import Chart, Column, TableBlock
from agreement.display.tables import flat
from agreement.estimates.display.words import entries, name_of, stated
from agreement.estimates.options import EstimateReport
from agreement.stats.estimates.results import Estimated, GroupDifference

MOST_CHARTS = 6
MOST_ROWS = 24
SERIES = {"estimate": "Estimate", "people_alone": "People alone", "model_alone": "Model alone"}
LABEL = Column("label", "Label", "text")
WORTH = Column("worth", "Worth, ×", "rough")
SIZES = [Column("items", "Items", "count"), Column("sampled", "Labelled", "count")]


def _series(report: EstimateReport) -> dict[str, str]:
    return SERIES if report["predicted"] else {"estimate": SERIES["estimate"]}


def _cells(entry: Estimated | GroupDifference, label: str | None) -> dict[str, Any]:
    figures: Any = entry
    style = "short" if label is None else "share"
    return {
        key: cell
        for part in SERIES
        for key, cell in (flat(part, figures[part]) | {f"{part}_style": style}).items()
    }


def tables_of(report: EstimateReport, keyed: bool = False) -> dict[str, TableBlock]:
    """A file is `keyed`: it has the labels as they are stored, and not as they are shown."""
    figures = [Column(key, title, "share", ranged=True) for key, title in _series(report).items()]
    worth = [WORTH] * report["model_used"]

    def word(label: str | None) -> str:
        return label if keyed and label is not None else name_of(report, label)

    def rows(part: Any) -> list[dict[str, Any]]:
        sizes = {"items": part["items"], "sampled": part["sampled"]}
        return [
            {"label": word(key), **_cells(one, key), "worth": one["worth"], **sizes}
            for key, _, one in entries(report, part)
        ]

    groups = [
        {"group": name, **row} for name in report["group_names"] for row in rows(report["groups"][name])
    ]
    differences = [
        {"first": one["first"], "second": one["second"], "label": word(one["label"]), "clear": one["clear"]}
        | _cells(one, one["label"])
        for one in sorted(report["differences"], key=lambda one: not one["clear"])
    ]
    pair = [Column("first", "From", "text"), Column("second", "To", "text")]
    tables = [
        TableBlock("shares", "The whole corpus", [LABEL, *figures, *worth], rows(report)),
        TableBlock(
            "groups",
            f"By {report['by']}",
            [Column("group", report["by"] or "Group", "text"), LABEL, *figures, *worth, *SIZES],
            groups,
        ),
        TableBlock(
            "differences",
            "Differences",
            [*pair, LABEL, *figures, Column("clear", "Clear", "text")],
            differences,
            "Shares differ in percentage points. Each interval holds by itself. A difference is clear if it also "
            "holds after a correction for all of them, "
            "which keeps the chance of any false claim at 5% or less.",
        ),
    ]
    return {table.key: table for table in tables}


def charts_of(report: EstimateReport) -> dict[str, Chart]:
    """The whole corpus, and then by group the mean or else the first few labels."""
    shares = [(name, one) for key, name, one in entries(report) if key is not None]
    charts = [_chart(report, "shares", "Shares", shares, True)] if shares else []
    if report["mean"] and not shares:
        charts.append(_chart(report, "mean", "Mean", [("Mean", report["mean"])], False))
    columns = list(entries(report))[: 1 if report["mean"] else MOST_CHARTS] if report["groups"] else []
    for number, (key, name, _) in enumerate(columns):
        parts = [
            (group, list(entries(report, report["groups"][group]))[number][2])
            for group in report["group_names"]
        ]
        charts.append(
            _chart(report, f"groups-{number + 1}", f"{name}, by {report['by']}", parts, key is not None)
        )
    return {chart.key: chart for chart in charts if chart.description}


def _chart(
    report: EstimateReport, key: str, title: str, parts: Sequence[tuple[str, Any]], share: bool
) -> Chart:
    """Its description is empty if it has nothing to show."""
    known = [(name, one) for name, one in parts if not one["estimate"]["undefined"]]
    in_time = key.startswith("groups") and bool(report["period"]) and len(parts) > 2
    shown = [part for part in parts if part[0] != "(none)"] if in_time else known[:MOST_ROWS]
    series = [
        {"name": name, **{end: [one[part][end] for _, one in shown] for end in ("value", "low", "high")}}
        for part, name in _series(report).items()
    ]
    data = {
        "periods" if in_time else "names": [name for name, _ in shown],
        "series": series,
        "percent": share,
    }
    said = "; ".join(f"{name}: {stated(one['estimate'], share)}" for name, one in known[:MOST_ROWS])
    note = f"The first {MOST_ROWS} of {len(known)}." if len(known) > len(shown) and not in_time else ""
    return Chart(key, title, "periods" if in_time else "corrected", data, said if shown else "", note)
