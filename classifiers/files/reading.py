"""A file that a model is to learn from, whether it holds examples, judgments or a whole release."""

import json
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from classifiers.estimators.set_cells import listed, undecided_column, written
from classifiers.files.examples import COLUMNS, examples_in
from classifiers.files.sources import STANCE
from studies.errors import Refusal
from studies.items.files import SPLIT_COLUMNS
from studies.judgments import MAIN, Judgments, Layout, Unclear, UnknownColumns, describe, read_judgments
from studies.judgments.cells.reshaping import expecting
from studies.judgments.cells.spans import completed
from studies.judgments.cells.values import LOOKS_MISSING, NUMBER, label_key
from studies.judgments.doubts.rows import SUMMARY
from studies.judgments.exports import recognising
from studies.judgments.exports.own import release_tables
from studies.judgments.exports.own.release_folders import ReleaseFolder
from studies.judgments.readers.sets import keep_sets, parts_of, separate
from studies.judgments.sources import Source
from studies.tables import Table, column_key

Row = dict[str, str]
FRAMING = {
    "version",
    "encoding",
    "separator",
    "sheets",
    "header",
    "header_rows",
    "skip_rows",
    "label_separator",
}


class Read(NamedTuple):
    table: Table | None
    """Where each row stands, unless the rows were made of judgments."""
    rows: list[Row]
    reading: list[str]
    warnings: list[str]


def read_in_layout(
    path: Path, layout: Layout, wanted: list[str], label: str | None, gold: bool = True
) -> Read:
    """`wanted` are the columns that the recipe names, and `label` the one to predict, if it names that.

    A release gives its `gold`, or else its judgments.
    """
    source = Source(path, path.name)
    if not gold or (table := _released_gold(source, layout)) is None:
        table = _sole_table(source, layout, wanted)
    if table is None or _holds_judgments(table, layout, label):
        try:
            return _as_judgments(path, layout, wanted)
        except UnknownColumns:
            # Some models need no labels, and the others say which column they lack.
            if table is None or not table.find("text", *COLUMNS["text"]):
                raise
    _add_released_stances(rows := examples_in(table, wanted), table)
    return Read(table, rows, *_list_sets(rows, label or "label", table, layout))


def _list_sets(rows: list[Row], column: str, table: Table, layout: Layout) -> tuple[list[str], list[str]]:
    """Write a column of several labels as JSON lists. Returns what to say of the reading, and the warnings."""
    cells = [row.get(column, "").strip() for row in rows]
    different = [cell for cell in dict.fromkeys(cells) if cell]
    result = Judgments(table.name, "", "labels", layout, warnings=list(table.warnings))
    if all(NUMBER.fullmatch(cell) for cell in different) and not layout.label_separator:
        return [], result.warnings
    try:
        (split,) = separate([different], result)
    except Unclear as unclear:
        for one in unclear.readings:
            one.layout = layout.but(**one.changes)
        raise
    parts = {cell: parts_of(cell, split) for cell in different}
    if not any(len(labels) > 1 for labels in parts.values()):
        return [], result.warnings
    result.labels = keep_sets(MAIN, cells, parts, result)
    for row, cell in zip(rows, _as_cells(result, MAIN), strict=True):
        row[column] = cell
    return [f"Labels with {result.layout.label_separator!r} between them are a set."] * bool(
        split
    ), result.warnings


def _as_cells(judgments: Judgments, question: str) -> list[str]:
    if question not in judgments.sets:
        return judgments.cells(question)
    return ["" if labels is None else written(labels) for labels in judgments.label_sets(question)]


def _sole_table(source: Source, layout: Layout, wanted: list[str]) -> Table | None:
    """None where only the reader of judgments can make sense of the file."""
    if len(source.members) != 1:
        return None
    try:
        tables = list(
            source.tables(source.members, layout.with_roles({"details": [*COLUMNS, *wanted]})).values()
        )
    except Refusal:
        return None
    labelled = [table for table in tables if table.find(*wanted[:1], "label", *COLUMNS["label"], "score")]
    return next(iter(labelled or tables)) if len(labelled or tables) == 1 else None


def _as_judgments(path: Path, layout: Layout, wanted: list[str]) -> Read:
    judgments = read_judgments(path, layout=layout)
    rows = judgment_rows(judgments)
    spelt = dict.fromkeys(SPLIT_COLUMNS, "split") | {column_key(name): name for name in [*COLUMNS, *wanted]}
    if renamed := {name: spelt[key] for name in rows[0] if spelt.get(key := column_key(name), name) != name}:
        rows = [{renamed.get(name, name): cell for name, cell in row.items()} for row in rows]
    return Read(None, rows, describe(judgments), judgments.warnings)


def _released_gold(source: Source, layout: Layout) -> Table | None:
    """The gold of a whole release's round. Opinions have none to learn, and give their judgments instead."""
    folder = ReleaseFolder(source.name, source.members)
    if layout.plain or not folder.is_release():
        return None
    round, named = folder.choose(layout)
    table = folder.table(named or round)
    return None if table is None or (not named and "agreement_score" in table.columns) else table


def _holds_judgments(table: Table, layout: Layout, label: str | None) -> bool:
    """Otherwise each row is an example as it stands."""
    if release_tables.is_gold(table) or release_tables.is_scores(table):
        return False
    if layout.decided().keys() - FRAMING or release_tables.is_judgments(table):
        return True
    if not table.find(*([label] if label else ["label", *COLUMNS["label"], "score"])):
        return not label and len(table.columns) > 2
    return not label and (bool(table.find("annotator", "participant")) or _needs_reading(table))


def _needs_reading(table: Table) -> bool:
    """Whether a table of labels is a tool's export, or has what may be no answer or a row of totals."""
    if not (name := table.find("label", *COLUMNS["label"])) or not len(table):
        return False
    # doccano writes no CSV like this, and its reader would take an empty set for a text that nobody opened.
    if table.framing.separator and any(len(listed(cell) or ()) > 1 for cell in table.distinct(name)):
        return False
    doubtful = not LOOKS_MISSING.isdisjoint(map(label_key, table.distinct(name)))
    return (
        doubtful
        or bool(SUMMARY.fullmatch(table.column(table.columns[0])[-1]))
        or recognising.is_export(table)
    )


def judgment_rows(judgments: Judgments) -> list[Row]:
    """A row for each judgment. Best–worst judgments give a row for each item, with its counting score."""
    about = {
        item: {"item": item} | {name: cells.get(item, "") for name, cells in judgments.item_columns.items()}
        for item in judgments.item_ids
    }
    if judgments.shape == "bws":
        shown = Counter(item for items in judgments.tuples for item in items)
        best, worst = Counter(judgments.best), Counter(judgments.worst)
        if not shown:
            raise Refusal(f"{judgments.name} holds tuples, but no judgments of them.")
        return [about[item] | {"score": str((best[item] - worst[item]) / n)} for item, n in shown.items()]
    labels = _as_cells(judgments, MAIN)
    rows = [about[item] | {"label": label} for item, label in zip(judgments.items, labels, strict=True)]
    columns = {name: _as_cells(judgments, name) for name in judgments.questions}
    for name, lacking in judgments.not_offered.items():
        columns[undecided_column(name or "label")] = list(map(written, lacking))
    if len(set(judgments.annotators)) > 1 and not judgments.anonymous:
        columns["annotator"] = judgments.annotators
        for name, known in judgments.attributes.items():
            columns[name] = [known.get(person, "") for person in judgments.annotators]
    for name, cells in columns.items():
        for row, cell in zip(rows, cells, strict=True):
            row.setdefault(name, cell)
    if judgments.spans:
        _add_stances(rows, [[(one.target, one.stance) for one in completed(own)] for own in judgments.spans])
    return rows


def _add_released_stances(rows: list[Row], table: Table) -> None:
    """The gold of a round of spans lists each item's specific stances in one cell."""
    if not (release_tables.is_gold(table) and "targets" in table.columns):
        return
    stances = []
    for index, cell in enumerate(table.column("targets")):
        with expecting("a list of targets and stances", table.where(index)):
            stances.append([(one["target"], one["stance"] or "") for one in json.loads(cell or "[]")])
    _add_stances(rows, stances)


def _add_stances(rows: list[Row], stances: list[list[tuple[str, str]]]) -> None:
    targets = sorted({target for own in stances for target, _ in own})
    for row, own in zip(rows, stances, strict=True):
        for target in targets:
            row[STANCE + target] = "+".join(sorted({stance for one, stance in own if one == target}))
