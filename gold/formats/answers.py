"""A round's raw answers as a table, with the columns of a release's judgments. Nothing of it is stored."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from django.db.models import QuerySet

from agreement.left_out import left_out_of
from agreement.rounds import variables_of
from gold.formats.streams import Chunks, text_chunks
from gold.formats.tabular import xlsx_chunks
from gold.releases.judgments import SUGGESTION, answer_columns, choice_rows, item_rows, vote_question
from studies.errors import TooLarge
from studies.judgments.columns import INSTRUCTIONS_VERSION
from studies.kinds import Shape
from studies.models import Answer, Assignment, Round
from studies.observations import CHUNK, Observation, standing_answers
from studies.selection import round_items
from studies.tables.writing import LOOKS_ESCAPED, spreadsheet_csv_lines

MOST_IN_XLSX = 50_000
"""A workbook is written while its request waits."""
MARKS = ["simulated", INSTRUCTIONS_VERSION, "counted", "not_counted_because", "milliseconds", "answered"]


class Given(NamedTuple):
    annotator: str
    rows: list[Observation]
    also_shown: list[str]
    """Excluded items that a best–worst answer counts without."""
    suggestion: str
    marks: list[Any]


Laid = tuple[list[str], Callable[[Given], Iterator[list[Any]]]]


def answers_as_csv(round: Round) -> Chunks:
    """A text that only looks escaped gets one more apostrophe, so that reading the file back is exact."""
    columns, rows = _table(round)
    exact = (
        [f"'{cell}" if type(cell) is str and LOOKS_ESCAPED.match(cell) else cell for cell in row]
        for row in rows
    )
    return text_chunks(spreadsheet_csv_lines(columns, exact))


def answers_as_xlsx(round: Round) -> Chunks:
    if (count := _answers(round).count()) > MOST_IN_XLSX:
        raise TooLarge(
            f"A workbook is made of up to {MOST_IN_XLSX:,} answers, and this round has {count:,}. Choose CSV instead."
        )
    return xlsx_chunks(*_table(round))


def _table(round: Round) -> tuple[list[str], Iterator[list[Any]]]:
    columns, rows_of = (_of_tuples if round.kind.shape == Shape.CHOICES else _of_items)(round)
    return [*columns, *MARKS], (row + given.marks for given in _given(round) for row in rows_of(given))


def _of_items(round: Round) -> Laid:
    variables, items = variables_of(round), {item["id"]: item for item in round_items(round)}
    about = [
        name for name in ("text", "text2", "target", "topic") if any(one.get(name) for one in items.values())
    ]
    suggests = round.spec.suggests

    def rows_of(given: Given) -> Iterator[list[Any]]:
        for row in item_rows(iter(given.rows), variables, True, lambda _: (given.annotator, [])):
            item = items.get(row[0])
            yield [*row, *[given.suggestion] * suggests, *(item and item.get(name) for name in about)]

    return [
        "item",
        "annotator",
        *answer_columns(variables).values(),
        *[SUGGESTION] * suggests,
        *about,
    ], rows_of


def _of_tuples(round: Round) -> Laid:
    width = max(map(len, round.units.values_list("items", flat=True).iterator()), default=0)
    vote = vote_question(variables_of(round))
    items, votes = ([f"{name}{n + 1}" for n in range(width)] for name in ("item", "vote"))

    def rows_of(given: Given) -> Iterator[list[Any]]:
        for row in choice_rows(iter(given.rows), width, vote, lambda _: (given.annotator, [])):
            yield [*row, given.also_shown or None]

    return ["annotator", *items, "best", "worst", *(votes if vote else ()), "also_shown"], rows_of


def _answers(round: Round) -> QuerySet[Answer]:
    return standing_answers(round).filter(assignment__state=Assignment.State.ANSWERED)


def _given(round: Round) -> Iterator[Given]:
    """In the order of the report's answers, and from one query, so that no mark belongs to another moment."""
    person = "assignment__enrolment__participant__"
    answers = _answers(round).values_list(
        *(person + name for name in ("pseudonym", "simulated", "exclusion")),
        *(
            f"assignment__{name}"
            for name in ("id", "unit__items", "purpose", "surplus", "imported", "suggestion")
        ),
        "value",
        "instructions_version",
        "milliseconds",
        "created",
    )
    left_out, flatten, settings = left_out_of(round), round.kind.flatten, round.spec.settings
    for annotator, simulated, exclusion, *more in answers.order_by("id").iterator(CHUNK):
        number, keys, purpose, surplus, imported, suggestion, value, version, milliseconds, moment = more
        rows = [
            Observation(item, annotator, question, said, number)
            for item, question, said in flatten(settings, keys, value or {})
        ]
        kept = list(left_out.sift(rows))
        reasons = {
            purpose: purpose != Assignment.Purpose.WORK,
            "excluded participant": exclusion,
            "surplus": surplus,
            "excluded item": not kept,
        }
        reason = next((name for name, applies in reasons.items() if applies), "")
        marks = [
            simulated,
            None if imported else version,
            not reason,
            reason,
            milliseconds,
            moment.isoformat(),
        ]
        also_shown = [] if reason else [key for key in keys if key in left_out.excluded]
        yield Given(annotator, rows if reason else kept, also_shown, suggestion or "", marks)
