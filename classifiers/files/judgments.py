"""Judgments in any layout, and whole releases, as the rows that the estimators take."""

import json
from collections import Counter

from classifiers.files.sources import STANCE
from studies.errors import Refusal
from studies.judgments import Judgments, Layout
from studies.judgments.cells.reshaping import expecting
from studies.judgments.cells.spans import completed
from studies.judgments.cells.values import LOOKS_MISSING, label_key
from studies.judgments.doubts.rows import SUMMARY
from studies.judgments.exports import recognising
from studies.judgments.exports.own import release_tables
from studies.judgments.exports.own.release_folders import ReleaseFolder
from studies.judgments.sources import Source
from studies.tables import Table

Row = dict[str, str]
FRAMING = {"version", "encoding", "separator", "sheets", "header", "header_rows", "skip_rows"}


def released_gold(source: Source, layout: Layout) -> Table | None:
    """The gold of a whole release's round. Opinions have none to learn, and give their judgments instead."""
    folder = ReleaseFolder(source.name, source.members)
    if layout.plain or not folder.is_release():
        return None
    round, named = folder.choose(layout)
    table = folder.table(named or round)
    return None if table is None or (not named and "agreement_score" in table.columns) else table


def holds_judgments(table: Table, layout: Layout, label: str | None) -> bool:
    """Otherwise each row is an example as it stands."""
    if release_tables.is_gold(table) or release_tables.is_scores(table):
        return False
    if layout.decided().keys() - FRAMING or release_tables.is_judgments(table):
        return True
    if not table.find(*([label] if label else ["label", "stance", "score"])):
        return not label and len(table.columns) > 2
    return not label and (bool(table.find("annotator", "participant")) or _needs_reading(table))


def _needs_reading(table: Table) -> bool:
    """Whether a table of labels is a tool's export, or has what may be no answer or a row of totals."""
    if not (name := table.find("label", "stance")) or not len(table):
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
    rows = [
        about[item] | {"label": label} for item, label in zip(judgments.items, judgments.labels, strict=True)
    ]
    columns = dict(judgments.questions)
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


def add_released_stances(rows: list[Row], table: Table) -> None:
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
