"""Which export a file is, if any."""

from studies.judgments.best_worst import read_tuples
from studies.judgments.bundles import Member
from studies.judgments.exports import doccano, inception, label_studio, mturk, own_answers, own_table, polis
from studies.judgments.layout import Layout
from studies.judgments.result import Judgments
from studies.tables import Table


def read_members(name: str, members: list[Member], layout: Layout) -> Judgments | None:
    """An export whose files are no tables."""
    if any(map(inception.is_cas, members)):
        return inception.read_inception(name, members, layout)
    if len(members) == 1 and members[0].path.suffix.lower() == ".tuples":
        return read_tuples(members[0].read(), name, layout)
    return None


def members_of_export(members: list[Member]) -> list[Member]:
    """Of an export with many files, those that are needed."""
    return [member for member in members if member.path.name.lower().endswith(polis.FILES)]


def read_tables(name: str, tables: list[Table], layout: Layout) -> Judgments | None:
    counts = [sum(map(test, tables)) for test in (polis.is_votes, polis.is_matrix, polis.is_comments)]
    if sum(counts) >= len(tables) and max(counts) == 1:
        return polis.read_polis(name, tables, layout)
    if all(map(doccano.is_export, tables)):
        return doccano.read_doccano(name, tables, layout)
    if len(tables) > 1 or not len(table := tables[0]):
        return None
    if label_studio.is_export(table):
        return label_studio.read_label_studio(table, layout)
    if mturk.is_export(table):
        return mturk.read_mturk(table, layout)
    if own_answers.is_export(table):
        return own_answers.read_own_answers(table, layout)
    if own_table.is_export(table):
        return own_table.read_own_table(table, layout)
    return None
