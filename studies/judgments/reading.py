"""From a file, an archive or a folder to its judgments."""

from pathlib import Path, PurePosixPath

from studies.errors import Refusal
from studies.judgments import doccano, inception, label_studio, mturk, own_answers, polis
from studies.judgments.best_worst import read_tuples
from studies.judgments.bundles import Member, archive_members, folder_members
from studies.judgments.columns import USUAL_NAMES, Columns, Roles, as_roles
from studies.judgments.layouts import read_layout
from studies.judgments.result import SHAPES, Judgments
from studies.tables import Table, parse_table
from studies.tables.archives import is_archive, is_workbook, open_archive
from studies.tables.reading import read_file
from studies.tables.table import listing

DATA_SUFFIXES = (".csv", ".tsv", ".txt", ".json", ".jsonl", ".xlsx", ".tuples")
IN_WORDS = {"labels": "labels", "agreement": "agreement", "bws": "best–worst judgments", "spans": "spans"}


def read_judgments(
    path: Path, name: str | None = None, shape: str | None = None, columns: Columns | None = None
) -> Judgments:
    """Read a file of judgments in any known format, or refuse with the place and the cause.

    `shape` is the one of `SHAPES` that the caller wants; without it, the file decides. `columns`
    names columns by role, such as `{"annotator": "who"}` or `{"annotators": ["Ann", "Bo"]}`.
    A .tuples file gives a `design` and no judgments; any other file without judgments is refused.
    """
    name = name or path.name
    if shape is not None and shape not in SHAPES:
        raise Refusal(f"Judgments cannot be read as '{shape}'. Choose one of {', '.join(SHAPES)}.")
    result = _read_members(name, _members(path, name), as_roles(columns or {}), shape)
    if shape and result.shape != shape:
        raise Refusal(f"{name} holds {IN_WORDS[result.shape]} ({result.format}), not {IN_WORDS[shape]}.")
    if not len(result) and not result.design:
        raise Refusal(f"{name} holds no judgments.")
    result.name = name
    result.mapping = {role: names for role, names in result.mapping.items() if names}
    result.warnings = list(dict.fromkeys(result.warnings))
    return result


def _members(path: Path, name: str) -> list[Member]:
    if path.is_dir():
        return folder_members(name, path)
    data = read_file(path, name)
    if is_archive(data) and not is_workbook(archive := open_archive(name, data)):
        return archive_members(name, archive)
    return [Member(PurePosixPath(name), len(data), lambda: data)]


def _read_members(name: str, members: list[Member], named: Roles, shape: str | None) -> Judgments:
    if any(map(inception.is_cas, members)):
        return inception.read_inception(name, members, named, shape)
    if len(members) > 1:
        of_polis = [member for member in members if member.path.name.lower().endswith(polis.FILES)]
        members = of_polis or [member for member in members if member.path.suffix.lower() in DATA_SUFFIXES]
    if not members:
        raise Refusal(f"{name} holds no table of judgments. Save the table as CSV or XLSX.")
    if len(members) == 1 and members[0].path.suffix.lower() == ".tuples":
        return read_tuples(members[0].read(), name)
    several = Refusal(
        f"{name} holds several files that do not make one export: "
        f"{listing([str(member.path) for member in members])}. Choose one of them."
    )
    paths = [member.path for member in members]
    of_doccano = all(path.suffix.lower() in (".jsonl", ".json") for path in paths)
    one_of_polis = all(path.name.lower().endswith(polis.FILES) for path in paths) and len(paths) <= 3
    if len(members) > 1 and not of_doccano and not one_of_polis:
        raise several
    expect = USUAL_NAMES + [column for columns in named.values() for column in columns]
    tables = [parse_table(member.read(), str(member.path), expect=expect) for member in members]
    result = _read_tables(name, tables, named, shape)
    if result is None:
        raise several
    result.warnings[:0] = [warning for table in tables for warning in table.warnings]
    return result


def _read_tables(name: str, tables: list[Table], named: Roles, shape: str | None) -> Judgments | None:
    counts = [sum(map(test, tables)) for test in (polis.is_votes, polis.is_matrix, polis.is_comments)]
    if sum(counts) >= len(tables) and max(counts) == 1:
        return polis.read_polis(name, tables, shape)
    if all(map(doccano.is_export, tables)):
        return doccano.read_doccano(name, tables, named, shape)
    if len(tables) > 1:
        return None
    (table,) = tables
    if not len(table):
        raise Refusal(f"{name} has a header but no rows.")
    if label_studio.is_export(table):
        return label_studio.read_label_studio(table, named, shape)
    if mturk.is_export(table):
        return mturk.read_mturk(table, named, shape)
    if own_answers.is_export(table):
        return own_answers.read_own_answers(table, named, shape)
    return read_layout(table, named, shape)
