"""Estimates from a file of judgments and a file of predictions, with no study and no database."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agreement import stats
from agreement.analysis.answers import refusing
from agreement.estimates.options import EstimateOptions, EstimateReport, EstimateSource
from agreement.estimates.reporting import reported
from agreement.labellers.columns import ITEM, LABEL, NO_ANSWER, label_column
from agreement.stats.estimates.periods import period_namer
from studies.documents.section import suggestion
from studies.errors import Refusal
from studies.judgments import MAIN, Judgments, Layout, read_judgments
from studies.judgments.cells.sets import listed_in
from studies.judgments.cells.values import unify_labels
from studies.tables import Table, listing, read_table, shorten, tally


@dataclass(frozen=True)
class EstimateFiles:
    judgments: Path
    layout: Layout
    predictions: Path
    items: Path | None = None


def estimate_files(files: EstimateFiles, options: EstimateOptions) -> EstimateReport:
    judgments = read_judgments(files.judgments, layout=files.layout)
    if judgments.shape not in ("labels", "agreement") or not len(judgments):
        raise Refusal(f"{judgments.name} must hold a label or a rating for each item that people judged.")
    warnings = judgments.warnings
    table = read_table(files.predictions, expect=[*ITEM, *LABEL, "model"])
    listed = read_table(files.items, expect=[*ITEM, *filter(None, [options.by])]) if files.items else None
    warnings += [*table.warnings, *(listed.warnings if listed else ())]
    model, predictions = _predictions(table, options.model, judgments)
    if listed is not None:
        _add_listed(predictions, listed, table.name, warnings)
    kept = _judged_in(predictions, judgments, table.name)
    groups = _groups(table if listed is None else listed, options, judgments) if options.by else None
    items, annotators = ([column[row] for row in kept] for column in (judgments.items, judgments.annotators))
    given: list[Any] = judgments.label_sets() if MAIN in judgments.sets else judgments.labels
    labels, said = (
        [given[row] for row in kept],
        _as_sets(predictions, judgments) if MAIN in judgments.sets else predictions,
    )
    with refusing():
        question = stats.Question(
            level=judgments.layout.level or "nominal", labels=judgments.layout.labels or ()
        )
        figures = stats.corpus_estimates(
            items,
            annotators,
            labels,
            said,
            question,
            groups,
            None,
            bool(options.period),
            options.epsilon,
        )
    figures["warnings"] += dict.fromkeys(warnings)
    if figures["mean"] is None and len(figures["shares"]) > 2 and all(map(str.isdecimal, figures["shares"])):
        figures["warnings"].append(
            "The labels count as categories. For a scale's mean, give --level interval."
        )
    source: EstimateSource = {
        "question": judgments.mapping.get("label", ["label"])[0],
        "labels": [{"key": label, "name": label} for label in figures["shares"]],
        "group_names": list(figures["groups"]),
        "by": options.by,
        "period": options.period,
        "model": model,
        "design": "taken to be a simple random sample",
        "annotators": None if judgments.anonymous else len(set(annotators)),
    }
    return reported(figures, source, options.margin)


def _ids(table: Table) -> list[str]:
    return [cell.strip() for cell in table.column(table.find(*ITEM) or table.require("item", "id"))]


def _predictions(table: Table, wanted: str | None, judgments: Judgments) -> tuple[str, dict[str, str | None]]:
    """The model's name, and its label for each item that the file names, be it only for another model."""
    ids, labels = _ids(table), table.column(label_column(table))
    column = table.find("model")
    models = [cell.strip() for cell in table.column(column)] if column else [wanted or table.name] * len(ids)
    names = sorted(set(models))
    if not names:
        raise Refusal(f"{table.name} has no predictions.")
    if wanted and wanted not in names:
        raise Refusal(f"{table.name} has no model '{shorten(wanted)}'. {suggestion(wanted, names)}")
    if not wanted and len(names) > 1:
        raise Refusal(f"{table.name} has the models {listing(names)}. Choose one with --model NAME.")
    name, layout = wanted or names[0], judgments.layout
    blank, renamed = (NO_ANSWER | set(layout.missing or ())) - set(judgments.labels), layout.rename or {}
    found: dict[str, str | None] = dict.fromkeys(ids)
    for row, (item, model, cell) in enumerate(zip(ids, models, labels, strict=True)):
        if model != name or (label := cell.strip()) in blank:
            continue
        if not item:
            raise Refusal(f"{table.where(row)}: the label '{shorten(label)}' has no item.")
        if found[item] not in (None, label := renamed.get(label, label)):
            raise Refusal(f"{table.where(row)}: '{shorten(item)}' is listed again, with another label.")
        found[item] = label
    found.pop("", None)
    if not any(found.values()):
        raise Refusal(f"{table.name}: the model has left every item's label empty.")
    return name or table.name, found


def _as_sets(predictions: dict[str, str | None], judgments: Judgments) -> dict[str, Any]:
    """A cell is a list, or has its labels between the judgments' own separator or a usual one."""
    layout, known = judgments.layout, {label for labels in judgments.sets[MAIN].values() for label in labels}
    marks = re.compile(re.escape(layout.label_separator) if layout.label_separator else r"[;|,+]")

    def ticked(cell: str) -> list[str]:
        parts = [cell] if cell in known else listed_in(cell)
        words = filter(None, map(str.strip, marks.split(cell) if parts is None else parts))
        return [(layout.rename or {}).get(word, word) for word in words]

    sets = {cell: ticked(cell) for cell in set(predictions.values()) if cell}
    return {item: cell and sets[cell] for item, cell in predictions.items()}


def _add_listed(predictions: dict[str, str | None], listed: Table, name: str, warnings: list[str]) -> None:
    ids = dict.fromkeys(filter(None, _ids(listed)))
    lacking = [item for item in predictions if item not in ids]
    if 2 * len(lacking) > len(predictions):
        raise Refusal(
            f"The ids do not match: {listed.name} lacks {len(lacking):,} of the {len(predictions):,} items of "
            f"{name}, such as {listing(lacking[:3])}. It has {listing(list(ids)[:3]) or 'none'}."
        )
    warnings += tally(
        f"Items of {name} that {listed.name} lacks, and that count all the same", lacking, _quoted
    )
    predictions |= {item: None for item in ids if item not in predictions}


def _judged_in(corpus: dict[str, str | None], judgments: Judgments, name: str) -> list[int]:
    """The rows of the judgments whose items are in the corpus."""
    judged = dict.fromkeys(judgments.items)
    lacking = [item for item in judged if item not in corpus]
    advice = "If the model left items out, name the whole corpus with --items FILE."
    if 2 * len(lacking) > len(judged):
        raise Refusal(
            f"The ids do not match: {name} lacks {len(lacking):,} of the {len(judged):,} items that people judged, "
            f"such as {listing(lacking[:3])}. It has {listing(list(corpus)[:3])}. {advice}"
        )
    what = f"The estimates are about the items of {name}. Judged items that it lacks, and that are left out"
    judgments.warnings += [f"{warning} {advice}" for warning in tally(what, lacking, _quoted)]
    return [row for row, item in enumerate(judgments.items) if item in corpus]


def _groups(table: Table, options: EstimateOptions, judgments: Judgments) -> dict[str, str]:
    column, found = table.require(options.by), dict[str, str]()
    for row, (item, cell) in enumerate(zip(_ids(table), table.column(column), strict=True)):
        if item and (value := cell.strip()) and found.setdefault(item, value) != value:
            raise Refusal(f"{table.where(row)}: '{shorten(item)}' is listed again, with another '{column}'.")
    if not found:
        raise Refusal(f"{table.name}: the column '{column}' is empty, so there are no groups.")
    if not options.period:
        return dict(zip(found, unify_labels(list(found.values()), judgments), strict=True))
    with refusing():
        periods = dict(
            zip(found, map(period_namer(options.period, found.values), found.values()), strict=True)
        )
    unread = [found[item] for item, period in periods.items() if not period]
    if len(unread) == len(found):
        raise Refusal(f"{table.name}: '{column}' holds {_quoted(unread[0])}. Write dates as 2024-06-09.")
    judgments.warnings += tally(f"Values of '{column}' that are no dates", unread, _quoted)
    return periods


def _quoted(text: str) -> str:
    return f"'{shorten(text)}'"
