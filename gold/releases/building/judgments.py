"""A round's counted answers as a release's table, one row for each.

It is written in one pass, and all else in the release is computed from it. So the files agree with each other
although answers keep arriving.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from operator import attrgetter, itemgetter
from pathlib import Path
from typing import Any

from agreement.analysis.answers import Answers
from agreement.analysis.left_out import LeftOut
from agreement.reports.rounds import collect_answers
from gold.options import ReleaseOptions
from gold.reading_rounds import widest_unit
from gold.releases.disclosure import Names
from gold.releases.tables import StoredTable, write_table
from studies.judgments.columns import INSTRUCTIONS_VERSION
from studies.kinds import Shape, Variable
from studies.models import Round
from studies.observations import Observation, best_and_worst, observations, suggestions_shown
from surveys.models import Standing
from surveys.review.queries import with_decisions, written_assertions

LIST_TYPES = {Shape.SPANS: "spans", Shape.FLAGS: "texts"}
SUGGESTION = "suggestion"
SUGGESTED = "(suggested)"
"""It stands where a question's key would, and no key can look like it."""
REVIEW = {"(review)": "review", "(became)": "became"}
Person = Callable[[Observation], tuple[str, list[Any]]]
"""Gives the released name behind an answer, and the cells that end its row."""


def answer_columns(variables: Sequence[Variable]) -> dict[str, str]:
    """By question, its column. A dot keeps further questions' keys apart from the fixed names."""
    main = next((one for one in variables if one.shape in (Shape.LABELS, Shape.VOTES)), None)
    lists = {Shape.SPANS: "spans", Shape.FLAGS: "flags"}
    return {
        one.key: "label"
        if one is main
        else lists.pop(one.shape, f"{one.key}.{'text' if one.shape == Shape.TEXTS else 'label'}")
        for one in variables
    }


def write_judgments(
    folder: Path, round: Round, options: ReleaseOptions, names: Names, left_out: LeftOut
) -> StoredTable:
    pretending = round.study.participants.filter(simulated=True).values_list("pseudonym", flat=True)
    simulated = set(pretending)

    def person(row: Observation) -> tuple[str, list[Any]]:
        return names(row.annotator), [row.annotator in simulated, row.instructions_version]

    given = left_out.sift(observations(round))
    if round.kind.shape == Shape.CHOICES:
        width = widest_unit(round)
        vote = vote_question(round.variables)
        items, votes = ([f"{name}{n + 1}" for n in range(width)] for name in ("item", "vote"))
        columns = dict.fromkeys(["annotator", *items, "best", "worst", *(votes if vote else ())], "text")
        rows = choice_rows(given, width, vote, person)
    else:
        variables = round.variables
        reviewed = variables[0] if round.kind.shape == Shape.TEXTS and options.texts else None
        written = options.texts and options.free_text
        variables = [one for one in variables if one.shape != Shape.TEXTS or written or one is reviewed]
        asked = answer_columns(variables)
        columns = {"item": "text", "annotator": "text"}
        columns |= {asked[one.key]: LIST_TYPES.get(one.shape, "text") for one in variables}
        if round.spec.suggests:
            columns[SUGGESTION] = "text"
            given, variables = (
                _with_suggestions(given, round),
                [*variables, Variable(SUGGESTED, Shape.LABELS)],
            )
        if reviewed:
            columns |= dict.fromkeys(REVIEW.values(), "text")
            given = _with_review(given, round, reviewed.key, options.free_text)
            variables = [*variables, *(Variable(key, Shape.LABELS) for key in REVIEW)]
        rows = item_rows(given, variables, options.texts, person)
    columns |= {"simulated": "boolean", INSTRUCTIONS_VERSION: "integer"}
    return write_table(folder, f"{round.slug}.judgments", columns, rows)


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


def vote_question(variables: Sequence[Variable]) -> str | None:
    """The question by which a tuple's items are also agreed or disagreed with."""
    return next((one.key for one in variables if one.shape == Shape.VOTES), None)


def choice_rows(
    rows: Iterator[Observation], width: int, vote: str | None, person: Person
) -> Iterator[list[Any]]:
    for _, answer in groupby(rows, attrgetter("assignment")):
        given = list(answer)
        annotator, marks = person(given[0])
        shown = [row for row in given if row.question != vote]
        items = [row.item for row in shown] + [""] * (width - len(shown))
        said = {row.item: row.value for row in given if row.question == vote}
        votes = [said.get(item, "") for item in items] if vote else []
        yield [annotator, *items, *best_and_worst(shown), *votes, *marks]


def item_rows(
    rows: Iterator[Observation], variables: Sequence[Variable], texts: bool, person: Person
) -> Iterator[list[Any]]:
    """An answer with several texts to one question takes a row for each."""
    shapes = {one.key: one.shape for one in variables}
    lists = [key for key, shape in shapes.items() if shape in LIST_TYPES]
    for (_, item), answer in groupby(rows, attrgetter("assignment", "item")):
        given = list(answer)
        annotator, marks = person(given[0])
        cells: dict[str, Any] = {key: [] if shape in LIST_TYPES else None for key, shape in shapes.items()}
        for row in given:
            shape = shapes.get(row.question)
            if shape == Shape.SPANS:
                cells[row.question].append(released_span(row.value, texts))
            elif shape == Shape.FLAGS:
                cells[row.question].append(row.value)
            elif shape == Shape.TEXTS and cells[row.question] is not None:
                yield [item, annotator, *cells.values(), *marks]
                cells |= {key: [] for key in lists} | {row.question: row.value}
            elif shape:
                cells[row.question] = row.value
        yield [item, annotator, *cells.values(), *marks]


def released_span(span: dict[str, Any], texts: bool) -> dict[str, Any]:
    """With its keys in one order, which the databases do not agree on."""
    return {
        key: span[key] for key in ("start", "end", "quote", "target", "stance") if texts or key != "quote"
    }


def tuple_columns(table: StoredTable) -> list[str]:
    return [column for column in table.columns if column.removeprefix("item").isdecimal()]


def read_judgments(table: StoredTable, round: Round, left_out: LeftOut) -> Answers:
    read = _read_choices if round.kind.shape == Shape.CHOICES else _read_per_item
    return replace(collect_answers(round, read(table, round.variables)), left_out=left_out)


def _read_choices(table: StoredTable, variables: Sequence[Variable]) -> Iterator[Observation]:
    columns, choice, vote = tuple_columns(table), variables[0], vote_question(variables)
    for number, row in enumerate(table.rows()):
        shown = [(column, row[column]) for column in columns if row[column]]
        ends = {row["best"]: "best", row["worst"]: "worst" if row["best"] != row["worst"] else "both"}
        for _, item in shown:
            yield Observation(item, row["annotator"], choice.key, ends.get(item, ""), number)
        for column, item in shown:
            if vote and (said := row[column.replace("item", "vote")]):
                yield Observation(item, row["annotator"], vote, said, number)


def _read_per_item(table: StoredTable, variables: Sequence[Variable]) -> Iterator[Observation]:
    columns = answer_columns(variables).items()
    for row in table.rows():
        for question, column in columns:
            cell = row.get(column)
            for value in cell if isinstance(cell, list) else [cell or ""]:
                yield Observation(row["item"], row["annotator"], question, value, 0)
