"""A file that a model is to learn from, whether it holds examples, judgments or a whole release."""

from pathlib import Path
from typing import NamedTuple

from classifiers.files.examples import COLUMNS, examples_in
from classifiers.files.judgments import (
    Row,
    add_released_stances,
    holds_judgments,
    judgment_rows,
    released_gold,
)
from studies.errors import Refusal
from studies.items.splits import SPLIT_COLUMNS
from studies.judgments import Layout, UnknownColumns, describe, read_judgments
from studies.judgments.sources import Source
from studies.tables import Table, column_key


class Read(NamedTuple):
    table: Table | None
    """Where each row stands, unless the rows were made of judgments."""
    rows: list[Row]
    reading: list[str]
    warnings: list[str]


def read_in_layout(path: Path, layout: Layout, wanted: list[str], label: str | None) -> Read:
    """`wanted` are the columns that the recipe names, and `label` the one to predict, if it names that."""
    source = Source(path, path.name)
    if (table := released_gold(source, layout)) is None:
        table = _sole_table(source, layout, wanted)
    if table is None or holds_judgments(table, layout, label):
        try:
            return _as_judgments(path, layout, wanted)
        except UnknownColumns:
            # Some models need no labels, and the others say which column they lack.
            if table is None or not table.find("text", *COLUMNS["text"]):
                raise
    add_released_stances(rows := examples_in(table, wanted), table)
    return Read(table, rows, [], table.warnings)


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
    labelled = [table for table in tables if table.find(*wanted[:1], "label", "stance", "score")]
    return next(iter(labelled or tables)) if len(labelled or tables) == 1 else None


def _as_judgments(path: Path, layout: Layout, wanted: list[str]) -> Read:
    judgments = read_judgments(path, layout=layout)
    rows = judgment_rows(judgments)
    spelt = dict.fromkeys(SPLIT_COLUMNS, "split") | {column_key(name): name for name in [*COLUMNS, *wanted]}
    if renamed := {name: spelt[key] for name in rows[0] if spelt.get(key := column_key(name), name) != name}:
        rows = [{renamed.get(name, name): cell for name, cell in row.items()} for row in rows]
    return Read(None, rows, describe(judgments), judgments.warnings)
