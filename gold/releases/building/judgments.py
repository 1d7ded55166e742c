"""A round's blind answers as a release's table, one row for each.

It is written in one pass, and all else in the release is computed from it. So the files agree with each other
although answers keep arriving.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from operator import attrgetter, itemgetter
from pathlib import Path
from typing import Any

from agreement.analysis.answers import Answers
from agreement.analysis.left_out import LeftOut
from agreement.analysis.sets import Ticks
from agreement.reports.rounds import collect_answers
from gold.options import ReleaseOptions
from gold.reading_rounds import unit_keys
from gold.releases.building.history import read_replaced
from gold.releases.building.later import read_later, standing_rows
from gold.releases.disclosure import Names
from gold.releases.tables import StoredTable, write_table
from gold.shapes import GOLD, SetGold, column_type, labelled
from gold.spans import released_span
from studies.judgments.columns import (
    CHANGE,
    CODEBOOK_VERSION,
    INSTRUCTIONS_VERSION,
    LATER,
    NOT_OFFERED,
    ORIGINAL,
    REPLACED_UNDER,
)
from studies.kinds import Shape, Variable
from studies.models import Round
from studies.observations import Observation, best_and_worst, observations, suggestions_shown
from surveys.models import Standing
from surveys.review.queries import with_decisions, written_assertions

SUGGESTION = "suggestion"
SUGGESTED = "(suggested)"
"""It stands where a question's key would, and no key can look like it."""
REVIEW = {"(review)": "review", "(became)": "became"}
Person = Callable[[Observation], tuple[str, list[Any]]]
"""Gives the released name behind an answer, and the cells that end its row."""
RowsOf = Callable[[Iterable[Observation], Person], Iterator[list[Any]]]


def answer_columns(variables: Sequence[Variable]) -> dict[str, str]:
    """By question, its column. A dot keeps further questions' keys apart from the fixed names."""
    columns: dict[str, str] = {}
    further = labelled(variables)[1:]
    for one in variables:
        name, suffix = GOLD[one.shape].column, GOLD[one.shape].suffix
        is_free = name and name not in columns.values() and one not in further
        columns[one.key] = name if is_free else f"{one.key}.{suffix}"
    return columns


def answer_header(variables: Sequence[Variable]) -> dict[str, str]:
    """The columns that `item_rows` fills, with their types."""
    names, header = answer_columns(variables), {}
    for one in variables:
        header[names[one.key]] = column_type(one)
        if one.has_gaps:
            header[_gaps_column(names[one.key])] = "texts"
    return header


def _gaps_column(column: str) -> str:
    return column.removesuffix(SetGold.suffix) + NOT_OFFERED


def write_judgments(
    folder: Path, round: Round, options: ReleaseOptions, names: Names, left_out: LeftOut
) -> tuple[StoredTable, StoredTable | None]:
    """The blind answers and, if items were opened for discussion, the later ones."""
    later, blind = read_later(round), left_out.sift(observations(round, blind=True))
    write = partial(_write_answers, folder, round, options, names)
    if later is None:
        return write("judgments", blind, {}), None
    return (
        write("judgments", blind, {LATER: later.changes}),
        write("later", replace(left_out).sift(later.rows), {CHANGE: later.changes}),
    )


def write_replaced(
    folder: Path, round: Round, options: ReleaseOptions, names: Names, left_out: LeftOut
) -> StoredTable | None:
    if (replaced := read_replaced(round)) is None:
        return None
    rows, under = replaced
    return _write_answers(
        folder, round, options, names, "replaced", replace(left_out).sift(rows), {REPLACED_UNDER: under}
    )


def codebook_columns(round: Round) -> tuple[dict[str, str], Callable[[Observation], list[Any]]]:
    """Where the codebook has changed: the columns of an answer's version and original, and what gives their cells.

    No merge changes a typed answer or a span's quote, so these hold nothing that a release may have to leave out.
    """
    if round.codebook_version == 1:
        return {}, lambda row: []
    kind, settings = round.kind, round.spec.settings
    asked = [one for one in kind.variables(settings) if not one.shape.traits.is_free_text]
    names, rows_of = answer_columns(asked), item_rows(asked, texts=False)

    def cells(row: Observation) -> list[Any]:
        said = kind.flatten(settings, [row.item], row.original) if row.original else ()
        given = [row._replace(question=key, value=value) for _, key, value in said]
        return [
            row.codebook_version,
            *next(rows_of(given or [row._replace(question="")], lambda _: ("", [])))[2:],
        ]

    originals = {names[one.key] + ORIGINAL: column_type(one) for one in asked}
    return {CODEBOOK_VERSION: "integer", **originals}, cells


def _write_answers(
    folder: Path,
    round: Round,
    options: ReleaseOptions,
    names: Names,
    name: str,
    given: Iterator[Observation],
    further: Mapping[str, Mapping[int, Any]],
) -> StoredTable:
    """`further` has the last columns, each with its cells by assignment."""
    pretending = round.study.participants.filter(simulated=True).values_list("pseudonym", flat=True)
    simulated, (versions, as_given) = set(pretending), codebook_columns(round)

    def person(row: Observation) -> tuple[str, list[Any]]:
        return names(row.annotator), [row.annotator in simulated, row.instructions_version, *as_given(row)]

    def marked(row: Observation) -> tuple[str, list[Any]]:
        annotator, marks = person(row)
        return annotator, [*marks, *(cells.get(row.assignment) for cells in further.values())]

    if round.kind.shape.traits.compares_items:
        header, rows_of = tuple_table(round)
        columns, rows = dict.fromkeys(header, "text"), rows_of(given, marked if further else person)
    else:
        variables, written = round.variables, options.texts and options.free_text
        reviewed = variables[0] if round.kind.shape.traits.is_free_text and options.texts else None
        variables = [
            one for one in variables if not one.shape.traits.is_free_text or written or one is reviewed
        ]
        columns = {"item": "text", "annotator": "text"} | answer_header(variables)
        if round.spec.suggests:
            columns[SUGGESTION] = "text"
            given = _with_suggestions(given, round)
            variables.append(Variable(SUGGESTED, Shape.LABELS))
        if reviewed:
            columns |= dict.fromkeys(REVIEW.values(), "text")
            given = _with_review(given, round, reviewed.key, options.free_text)
            variables += [Variable(key, Shape.LABELS) for key in REVIEW]
        rows = item_rows(variables, options.texts)(given, marked if further else person)
    columns |= {"simulated": "boolean", INSTRUCTIONS_VERSION: "integer", **versions}
    columns |= {column: "integer" if column == REPLACED_UNDER else "text" for column in further}
    return write_table(folder, f"{round.slug}.{name}", columns, rows)


def order_by_pseudonym(table: StoredTable) -> None:
    """An imported file may have listed its annotators alphabetically, which the rows' order would give away."""
    place = list(table.columns).index("annotator")
    table.rewrite(sorted((tuple(row.values()) for row in table.cells()), key=itemgetter(place)))


def _with_suggestions(rows: Iterator[Observation], round: Round) -> Iterator[Observation]:
    """The suggestions are read once the answers' query has begun, so that none of its answers lacks its mark."""
    shown = None
    for row in rows:
        shown = suggestions_shown(round) if shown is None else shown
        if label := shown.pop(row.assignment, ""):
            yield row._replace(question=SUGGESTED, value=label)
        yield row


def _with_review(
    rows: Iterator[Observation], round: Round, asked: str, as_written: bool
) -> Iterator[Observation]:
    """After each assertion: what its review came to, and the item that it became or was merged into.

    Unless they are wanted as written, only accepted ones have a text, and it is the one that was accepted.
    """
    reviewed = {
        (one.assignment, one.original): one
        for one in with_decisions(round, written_assertions(round)).values()
    }
    for row in rows:
        if row.question != asked:
            yield row
            continue
        one = reviewed.get((row.assignment, row.value))
        accepted = one.text if one and one.state == Standing.ACCEPTED else ""
        yield row if as_written else row._replace(value=accepted)
        outcome = (str(one.state), one.item) if one else (Standing.WAITING.value, "")
        for key, value in zip(REVIEW, outcome, strict=True):
            yield row._replace(question=key, value=value)


def _vote_question(round: Round) -> str | None:
    """The question by which a tuple's items are also agreed or disagreed with."""
    return next((one.key for one in round.variables if one.shape == round.kind.shape.traits.goes_with), None)


def tuple_table(round: Round) -> tuple[list[str], RowsOf]:
    """The columns where a row holds a tuple, and what makes the rows."""
    width, vote = max(map(len, unit_keys(round)), default=0), _vote_question(round)

    def rows_of(rows: Iterable[Observation], person: Person) -> Iterator[list[Any]]:
        for _, answer in groupby(rows, attrgetter("assignment")):
            given = list(answer)
            annotator, marks = person(given[0])
            shown = [row for row in given if row.question != vote]
            items = [row.item for row in shown] + [""] * (width - len(shown))
            said = {row.item: row.value for row in given if row.question == vote}
            votes = [said.get(item, "") for item in items] if vote else []
            yield [annotator, *items, *best_and_worst(shown), *votes, *marks]

    items, votes = ([f"{name}{n + 1}" for n in range(width)] for name in ("item", "vote"))
    return ["annotator", *items, "best", "worst", *(votes if vote else ())], rows_of


def item_rows(variables: Sequence[Variable], texts: bool) -> RowsOf:
    """An answer with several texts to one question takes a row for each."""
    types = {one.key: GOLD[one.shape].column_type for one in variables}
    sets = {one.key: one for one in variables if one.shape.traits.is_set}
    lists = [key for key, type in types.items() if type != "text" and key not in sets]
    keys = [key for one in variables for key in (one.key, (one.key, NOT_OFFERED))[: 1 + one.has_gaps]]
    written = {one.key for one in variables if one.shape.traits.is_free_text}

    def rows_of(rows: Iterable[Observation], person: Person) -> Iterator[list[Any]]:
        for (_, item), answer in groupby(rows, attrgetter("assignment", "item")):
            given = list(answer)
            annotator, marks = person(given[0])
            cells: dict[Any, Any] = {key: [] if key in lists else None for key in keys}
            for row in given:
                if row.question in sets:
                    ticked, not_offered = map(list, Ticks.of(sets[row.question], row))
                    cells[row.question] = ticked
                    if (row.question, NOT_OFFERED) in cells:
                        cells[row.question, NOT_OFFERED] = not_offered
                elif (type := types.get(row.question)) == "text":
                    if row.question in written and cells[row.question] is not None:
                        yield [item, annotator, *cells.values(), *marks]
                        cells |= {key: [] for key in lists}
                    cells[row.question] = row.value
                elif type:
                    cells[row.question].append(
                        released_span(row.value, texts) if type == "spans" else row.value
                    )
            yield [item, annotator, *cells.values(), *marks]

    return rows_of


def tuple_columns(table: StoredTable) -> list[str]:
    return [column for column in table.columns if column.removeprefix("item").isdecimal()]


def read_judgments(table: StoredTable, round: Round, left_out: LeftOut) -> Answers:
    tuples = round.kind.shape.traits.compares_items
    rows = _read_choices(table, round) if tuples else _read_per_item(table.rows(), round)
    return replace(collect_answers(round, rows), left_out=left_out)


def read_standing(judgments: StoredTable, later: StoredTable, round: Round) -> Answers:
    """The judgments with the later answers in their place, as the gold needs them."""
    return collect_answers(round, _read_per_item(standing_rows(judgments, later), round))


def _read_choices(table: StoredTable, round: Round) -> Iterator[Observation]:
    columns, choice, vote = tuple_columns(table), round.variables[0], _vote_question(round)
    for number, row in enumerate(table.rows()):
        shown = [(column, row[column]) for column in columns if row[column]]
        ends = {row["best"]: "best", row["worst"]: "worst" if row["best"] != row["worst"] else "both"}
        for _, item in shown:
            yield Observation(item, row["annotator"], choice.key, ends.get(item, ""), number)
        for column, item in shown:
            if vote and (said := row[column.replace("item", "vote")]):
                yield Observation(item, row["annotator"], vote, said, number)


def _read_per_item(rows: Iterable[dict[str, Any]], round: Round) -> Iterator[Observation]:
    columns = answer_columns(round.variables).items()
    sets = {one.key for one in round.variables if one.shape.traits.is_set}
    for row in rows:
        if sets:
            # A set that was left empty has no row, and the answer must count all the same.
            yield Observation(row["item"], row["annotator"], "", None, 0)
        for question, column in columns:
            cell = row.get(column)
            if question in sets:
                not_offered = tuple(row.get(_gaps_column(column)) or ())
                cell = [] if cell is None else [Ticks(tuple(cell), not_offered)]
            for value in cell if isinstance(cell, list) else [cell or ""]:
                yield Observation(row["item"], row["annotator"], question, value, 0)
