"""Polis exports: votes.csv or participants-votes.csv, with the texts from comments.csv."""

from collections.abc import Collection
from itertools import compress

from studies.errors import Refusal
from studies.judgments.cells import values
from studies.judgments.cells.reshaping import Reshaped
from studies.judgments.layout import Layout, Roles
from studies.judgments.readers.long import read_long
from studies.judgments.readers.wide import melt, read_melted
from studies.judgments.result import Judgments
from studies.tables import Table, shorten, tally

# In exports. The Polis database has the opposite signs.
VOTES = {"1": "agree", "-1": "disagree", "0": "pass", "": ""}
FILES = ("participants-votes.csv", "participant-votes.csv", "votes.csv", "comments.csv")
STILL_COUNTED = (
    "Comments that moderators rejected are still counted. To leave them out, read the export's whole folder or "
    "archive, with its comments.csv."
)


def is_votes(table: Table) -> bool:
    return all(map(table.find, ("comment-id", "voter-id", "vote")))


def is_matrix(table: Table) -> bool:
    return all(map(table.find, ("participant", "group-id", "n-votes")))


def is_comments(table: Table) -> bool:
    return all(map(table.find, ("comment-id", "comment-body")))


def read_polis(name: str, tables: list[Table], layout: Layout) -> Judgments:
    votes, matrix, comments = (
        next(filter(test, tables), None) for test in (is_votes, is_matrix, is_comments)
    )
    layout = layout.otherwise(shape="agreement", repeats="last")
    rejected = _rejected(comments) if comments is not None and not layout.keep_all else {}
    if votes is not None:
        ids = values.trimmed(votes.column("comment-id"))
        left_out = [number for number, item in zip(votes.numbers, ids, strict=True) if item in rejected]
        result = _read_votes(votes.without(left_out), layout)
    elif matrix is not None:
        result = _read_matrix(matrix, rejected, layout)
    else:
        raise Refusal(f"{name} holds no Polis votes. Choose votes.csv, or a ZIP file of the whole export.")
    result.layout = layout
    if matrix is not None:
        groups = zip(values.trimmed(matrix.column("participant")), matrix.column("group-id"), strict=True)
        result.attributes["group-id"] = {participant: group for participant, group in groups if group}
    if comments is not None:
        _add_comments(comments.without(list(rejected.values())), result)
        _note_rejected(comments, rejected, result)
    else:
        result.warnings.append(STILL_COUNTED)
    return result


def leave_out_rejected(result: Judgments, items: Table) -> Collection[str]:
    """For votes that were read alone, if their file of items is the export's comments. Returns the rejected ids."""
    if STILL_COUNTED not in result.warnings or not is_comments(items) or result.layout.keep_all:
        return ()
    rejected = _rejected(items)
    kept = [item not in rejected for item in result.items]
    for cells in (result.items, result.annotators, result.labels):
        cells[:] = compress(cells, kept)
    result.times = list(compress(result.times, kept))
    result.item_ids = [item for item in result.item_ids if item not in rejected]
    result.warnings.remove(STILL_COUNTED)
    _note_rejected(items, rejected, result)
    return rejected


def _note_rejected(comments: Table, rejected: dict[str, int], result: Judgments) -> None:
    what, numbers = "Comments that moderators rejected were left out, with their votes", rejected.values()
    result.warnings += tally(what, sorted(numbers), lambda one: comments.where(comments.numbers.index(one)))


def _rejected(comments: Table) -> dict[str, int]:
    """Their ids, each with the number of its row."""
    states = comments.column("moderated") if comments.find("moderated") else []
    rows = zip(values.trimmed(comments.column("comment-id")), states, comments.numbers, strict=False)
    return {item: number for item, state, number in rows if values.label_key(state) == "-1"}


def _in_words(table: Table, names: dict[str, str]) -> Table:
    cells = {role: table.column(name) for role, name in names.items()}
    words = {cell: VOTES.get(values.label_key(cell)) for cell in dict.fromkeys(cells["label"])}
    for cell, word in words.items():
        if word is None:
            where = table.where(cells["label"].index(cell))
            raise Refusal(f"{where}: a Polis vote is 1, -1 or 0, not '{shorten(cell)}'.")
    return Reshaped(
        table.name, cells | {"label": [words[cell] or "" for cell in cells["label"]]}, table.where
    )


def _read_votes(table: Table, layout: Layout) -> Judgments:
    usual = {"item": "comment-id", "annotator": "voter-id", "label": "vote", "time": "timestamp"}
    names = {role: found for role, name in usual.items() if (found := table.find(name))}
    roles: Roles = {role: [role] for role in names}
    result = read_long(_in_words(table, names), layout.with_roles(roles), "Polis votes")
    result.mapping, result.columns = {role: [name] for role, name in names.items()}, table.columns
    return result


def _read_matrix(table: Table, rejected: Collection[str], layout: Layout) -> Judgments:
    items = [name for name in table.columns if name.isdigit() and name not in rejected]
    votes = melt(table, items, "annotator", table.column("participant"), "item")
    votes = _in_words(votes, {name: name for name in votes.columns})
    result = read_melted(votes, layout, "Polis participants' votes")
    result.mapping = {"annotator": [table.require("participant")], "items": items}
    result.columns, result.item_ids = table.columns, items
    return result


def _add_comments(table: Table, result: Judgments) -> None:
    items = values.trimmed(table.column("comment-id"))
    result.item_ids = list(dict.fromkeys(result.item_ids + items))
    for column, name in {"text": "comment-body", "moderated": "moderated", "is-meta": "is-meta"}.items():
        if table.find(name):
            result.item_columns[column] = dict(zip(items, table.column(name), strict=True))
