"""Which export a file is, if any."""

from collections.abc import Callable

from studies.errors import Refusal
from studies.judgments.bundles import Member
from studies.judgments.exports.own import answers, release_tables
from studies.judgments.exports.own.release_folders import ReleaseFolder, read_release
from studies.judgments.exports.surveys import google_forms, polis, qualtrics
from studies.judgments.exports.tools import argilla, doccano, inception, label_studio, listed, mturk, potato
from studies.judgments.layout import Layout
from studies.judgments.parts import place_of_people
from studies.judgments.questions import Unclear, reading
from studies.judgments.readers.best_worst import read_tuples
from studies.judgments.result import Judgments
from studies.tables import Table, listing

Reader = Callable[[str, list[Table], Layout], Judgments | None]
"""Gives None where the layout says that the tables are to be read otherwise."""

# The more particular marks come first.
EXPORTS: list[tuple[Callable[[Table], bool], Reader]] = [
    (answers.is_lines, answers.read_own_answers),
    (answers.is_table, answers.read_own_table),
    (release_tables.is_export, release_tables.read_released),
    (label_studio.is_export, label_studio.read_label_studio),
    (label_studio.is_flat_export, label_studio.read_label_studio_flat),
    (mturk.is_export, mturk.read_mturk),
    (potato.is_export, potato.read_potato),
    (argilla.is_export, argilla.read_argilla),
    (listed.is_export, listed.read_listed),
    (doccano.is_export, doccano.read_doccano),
    (qualtrics.is_export, qualtrics.read_qualtrics),
    (google_forms.is_export, google_forms.read_google_forms),
]
HEADINGS = [*qualtrics.HEADINGS, *google_forms.HEADINGS]
"""They tell a survey's header from a row of answers such as Best and Worst."""


def read_members(name: str, members: list[Member], layout: Layout) -> Judgments | None:
    """An export whose files are no tables, or not all of them."""
    if any(map(inception.is_cas, members)):
        return inception.read_inception(name, members, layout)
    if len(members) == 1 and members[0].path.suffix.lower() == ".tuples":
        return read_tuples(members[0].read(), name, layout)
    if not layout.plain and (folder := ReleaseFolder(name, members)).is_release():
        return read_release(folder, layout)
    return None


def members_of_export(members: list[Member]) -> list[Member]:
    """Of an export with many files, those that are needed."""
    if found := [member for member in members if member.path.name.lower().endswith(polis.FILES)]:
        return found
    # Potato keeps each person's work in a folder, and version 1 all of it once more above those.
    if found := [member for member in members if member.path.name in potato.FILES]:
        top = min(len(member.path.parts) for member in found)
        return [member for member in found if len(member.path.parts) == top]
    return []


def is_export(table: Table) -> bool:
    is_polis = polis.is_votes(table) or polis.is_matrix(table)
    return is_polis or (bool(len(table)) and any(test(table) for test, _ in EXPORTS))


def is_survey(table: Table) -> bool:
    return bool(len(table)) and (qualtrics.is_export(table) or google_forms.is_export(table))


def read_tables(name: str, tables: list[Table], layout: Layout) -> Judgments | None:
    counts = [sum(map(test, tables)) for test in (polis.is_votes, polis.is_matrix, polis.is_comments)]
    if sum(counts) >= len(tables) and max(counts) == 1:
        return polis.read_polis(name, tables, layout)
    tables = [table for table in tables if len(table)]
    for test, read in EXPORTS:
        if own := [table for table in tables if test(table)]:
            others = [table for table in tables if table not in own]
            _require_nothing_else(name, own, others, layout)
            if (result := read(name if len(own) > 1 else own[0].name, own, layout)) is not None and others:
                result.warnings.append(f"{name}: no judgments were recognised in {listing(_titles(others))}.")
                result.layout = result.layout.but(sheets=_titles(own))
            return result
    return None


def _titles(tables: list[Table]) -> list[str]:
    return [table.framing.sheet or table.name for table in tables]


def _require_nothing_else(name: str, own: list[Table], others: list[Table], layout: Layout) -> None:
    """Leaving out somebody's file would change the figures."""
    judged = [table for table in others if is_export(table) or place_of_people(table, Layout())]
    if judged and layout.sheets:
        raise Refusal(
            f"{name}: {listing(_titles(own))} and {listing(_titles(judged))} are of different formats."
        )
    if judged:
        raise Unclear(
            f"{name} has judgments in different formats: {listing(_titles(own + judged))}.",
            [
                reading(f"Only {listing(_titles(group), 5)} is read", sheets=_titles(group))
                for group in (own, *([table] for table in judged))
            ],
        )
