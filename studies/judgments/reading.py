"""From a file, an archive or a folder to its judgments, or to a question about it."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count, islice
from pathlib import Path

from studies.db.garbage import collector_paused
from studies.errors import Refusal, TooLarge
from studies.judgments.columns import Columns, check_roles
from studies.judgments.doubts.header import about_equal_names
from studies.judgments.doubts.models import refuse_model_labelled, set_models_apart
from studies.judgments.exports import recognising
from studies.judgments.layout import Layout
from studies.judgments.parts import read_parts
from studies.judgments.questions import Reading, Unclear, reading
from studies.judgments.result import SHAPES, FileSample, Judgments
from studies.judgments.sources import DATA_SUFFIXES, Source
from studies.tables import Table
from studies.tables.grid import NamedTwice, ShortRow

IN_WORDS = {"labels": "labels", "agreement": "agreement", "bws": "best–worst judgments", "spans": "spans"}
MOST_READINGS = 10
MOST_TRIES = 60
CELLS_TRIED = 3_000_000
"""Over all readings of a question. Those of a larger file are offered untried."""


@collector_paused()
def read_judgments(
    path: Path,
    name: str | None = None,
    shape: str | None = None,
    columns: Columns | None = None,
    layout: Layout | None = None,
) -> Judgments:
    """Read a file of judgments, or refuse with the place and the cause.

    What `layout` leaves open is proposed from the file. Where that leaves a doubt, the refusal is `Unclear`, and
    has a layout for each likely reading. `shape` is the one of `SHAPES` that the caller wants, and `columns`
    names columns by role, such as `{"annotators": ["Ann", "Bo"]}`: both go before the layout's own.
    A .tuples file gives a `design` and no judgments; any other file without judgments is refused.
    """
    if shape is not None and shape not in SHAPES:
        raise Refusal(f"Judgments cannot be read as '{shape}'. Choose one of {', '.join(SHAPES)}.")
    layout = (layout or Layout()).but(**Layout.model_validate({"shape": shape, "columns": columns}).decided())
    check_roles(layout.columns)
    source = Source(path, name or path.name)
    try:
        return _read(source, layout)
    except Unclear as unclear:
        unclear.sample = source.sample()
        tries = min(MOST_TRIES, CELLS_TRIED // max(source.cells(), 1))
        found = _final_readings(source, layout, unclear.readings, count(tries, -1))
        unclear.readings = list(islice(_distinct(found), MOST_READINGS))
        raise


def read_sample(path: Path, name: str, layout: Layout) -> FileSample:
    """The top of a file whose judgments could not be read."""
    source = Source(path, name)
    _tables(source, layout)
    return source.sample()


def _final_readings(
    source: Source, layout: Layout, answers: list[Reading], left: Iterator[int]
) -> Iterator[Reading]:
    """Each answer, with the answers to whatever would be asked next. Those that lead to a refusal are dropped."""
    for answer in answers:
        answer.layout = layout.but(**answer.changes)
        try:
            if answer.layout == layout:
                continue
            if next(left) > 0:
                result = _read(source, answer.layout)
                answer.counts, answer.roles = result.counts(), result.layout.columns
            yield answer
        except Unclear as further:
            following = _final_readings(source, answer.layout, further.readings, left)
            for last in islice(following, MOST_READINGS - 4):
                yield Reading(f"{answer.words}. {last.words}", {}, last.layout, last.counts, last.roles)
        except TooLarge:
            raise
        except Refusal:
            continue


def _distinct(readings: Iterator[Reading]) -> Iterator[Reading]:
    seen: list[Layout] = []
    for one in readings:
        if one.layout not in seen:
            seen.append(one.layout)
            yield one


def _read(source: Source, layout: Layout) -> Judgments:
    name = source.name
    result = recognising.read_members(name, source.members, layout)
    if result is None:
        tables = _tables(source, layout)
        if not layout.plain:
            refuse_model_labelled(tables.values())
            result = recognising.read_tables(name, list(tables.values()), layout)
        if result is None:
            result = read_parts(name, tables, layout)
        used = [table for title, table in tables.items() if title in (result.layout.sheets or tables)]
        result.warnings[:0] = source.warnings + [warning for table in used for warning in table.warnings]
        result.layout = _with_framing(result.layout, used or list(tables.values()))
        result.sample = source.sample()
    set_models_apart(result, layout)
    if layout.shape and result.shape != layout.shape:
        raise Refusal(
            f"{name} holds {IN_WORDS[result.shape]} ({result.format}), not {IN_WORDS[layout.shape]}."
        )
    if not len(result) and not result.design:
        raise Refusal(f"{name} holds no judgments.")
    result.name, result.layout = name, result.layout.but(shape=result.shape)
    result.mapping = {role: names for role, names in result.mapping.items() if names}
    result.warnings = list(dict.fromkeys(result.warnings))
    return result


def _tables(source: Source, layout: Layout) -> dict[str, Table]:
    members = source.members
    if len(members) != 1:
        data = [member for member in members if member.path.suffix.lower() in DATA_SUFFIXES]
        members = recognising.members_of_export(members) or data
    try:
        return source.tables(members, layout)
    except NamedTwice as error:
        # A survey may ask the same question in each of its sections.
        with suppress(Refusal):
            tables = source.tables(members, layout.but(header=error.row))
            if any(map(recognising.is_survey, tables.values())):
                return tables
        raise about_equal_names(error) from None
    except ShortRow as error:
        rows = [*(layout.skip_rows or ()), error.row]
        raise Unclear(str(error), [reading(f"Row {error.row} is skipped", skip_rows=rows)]) from None


def _with_framing(layout: Layout, tables: list[Table]) -> Layout:
    """Whatever the tables have in common about their place."""
    for key in ("encoding", "separator", "header"):
        if len(found := {getattr(table.framing, key) for table in tables}) == 1:
            layout = layout.otherwise(**{key: found.pop()})
    return layout
