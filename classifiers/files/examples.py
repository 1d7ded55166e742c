"""Files of examples, lexicons and reference texts, read into what the estimators take."""

from collections.abc import Iterable
from pathlib import Path

from classifiers.estimators.features.cues import Lexicons
from classifiers.estimators.rows import number_in
from studies.errors import Refusal
from studies.items.files import SPLIT_COLUMNS
from studies.items.ids import are_texts
from studies.judgments.exports.own.release_tables import SCORES
from studies.tables import Table, read_table

# Each column that the estimators know, with its other names.
COLUMNS = {
    "text": ("tweet",),
    "label": ("stance", "labels"),
    "item": ("id",),
    "annotator": ("participant",),
    "target": (),
    "score": SCORES,
    "split": SPLIT_COLUMNS,
    "parent": (),
    "thread": (),
}
ENTRY_COLUMNS = ("lemma", "term", "word", "phrase")
LEXICON_COLUMNS = (*ENTRY_COLUMNS, "category", "weight")


def read_examples(path: Path, wanted: Iterable[str] = ()) -> tuple[Table, list[dict[str, str]]]:
    """A file and its rows, in which the known and the `wanted` columns go by the names asked for."""
    wanted = list(wanted)
    table = read_table(path, expect=[*COLUMNS, *wanted])
    return table, examples_in(table, wanted)


def examples_in(table: Table, wanted: list[str]) -> list[dict[str, str]]:
    names: dict[str, str] = {}
    for name in [*wanted, *COLUMNS]:
        if (found := table.find(name, *COLUMNS.get(name, ()))) and name not in names.values():
            names.setdefault(found, name)
    rows = [{names.get(column, column): cell for column, cell in row.items()} for row in table.rows()]
    # Older releases give an item that has no text its id in that place, perhaps without the id's prefix.
    named = [row for row in rows if row.get("text") and row.get("item", "").endswith(row["text"])]
    if 2 * len(named) <= len(rows):
        named = [row for row in named if row["item"] == row["text"]]
    if named and not are_texts({row["text"] for row in named}, terms=True):
        for row in named:
            row["text"] = ""
    return rows


def add_items(rows: list[dict[str, str]], table: Table | None, path: Path) -> Table:
    """Give each row the columns that its item has in another file. `table` is where the rows stand, if any."""
    if table is not None:
        table.require("item", *COLUMNS["item"])
    items_table, items = read_examples(path)
    items_table.require("item", *COLUMNS["item"])
    by_id: dict[str, dict[str, str]] = {}
    for index, item in enumerate(items):
        if by_id.setdefault(item["item"].strip(), item) != item:
            raise Refusal(f"{items_table.where(index)}: the item '{item['item']}' is there twice.")
    for index, row in enumerate(rows):
        if row["item"].strip() not in by_id:
            lacking = f"item '{row['item']}' is not in {items_table.name}."
            raise Refusal(f"The {lacking}" if table is None else f"{table.where(index)}: the {lacking}")
        own = {name: cell for name, cell in row.items() if name != "text" or cell.strip()}
        rows[index] = row | by_id[row["item"].strip()] | own
    return items_table


def read_lexicon(path: Path) -> tuple[Table, Lexicons]:
    table = read_table(path, expect=LEXICON_COLUMNS)
    return table, lexicons_in(table, path.stem)


def lexicons_in(table: Table, title: str) -> Lexicons:
    """Entries by category. HurtLex's files are of this form: `lemma` and `category`."""
    entries = table.column(table.require(*ENTRY_COLUMNS))
    category, weight = table.find("category"), table.find("weight", "score")
    lexicons: Lexicons = {}
    for index, (entry, row) in enumerate(zip(entries, table.rows(), strict=True)):
        value = number_in(row[weight]) if weight else 1.0
        if value is None:
            raise Refusal(f"{table.where(index)}: '{weight}' must be a plain number such as 0.25.")
        name = f"{title}: {row[category].strip()}" if category else title
        if entry.strip():
            lexicons.setdefault(name, {})[entry.strip()] = value
    if not lexicons:
        raise Refusal(f"{table.name} has no entries.")
    return lexicons
