"""A round's raw answers as a table, with the columns of a release's judgments. Nothing of it is stored."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from django.db.models import BooleanField, ExpressionWrapper, F, Q, QuerySet

from agreement.analysis.left_out import left_out_of
from gold.formats.streams import Chunks, begun, text_chunks
from gold.formats.tabular import xlsx_chunks
from gold.reading_rounds import items_in_turn
from gold.releases.building.judgments import (
    SUGGESTION,
    answer_header,
    codebook_columns,
    item_rows,
    tuple_table,
)
from studies.db.batches import batches
from studies.db.bulk import stream_rows
from studies.errors import TooLarge
from studies.judgments.columns import INSTRUCTIONS_VERSION, LATER
from studies.judgments.exports.own.answers import BLIND, REPLACED
from studies.kinds import ShownItem
from studies.models import Answer, Assignment, Participant, Round
from studies.models.study import SHOWN_FIELDS, shown_item
from studies.observations import Observation, later_changes, replaced_answers, standing_answers
from studies.tables.writing import LOOKS_ESCAPED, spreadsheet_csv_lines

MOST_IN_XLSX = 50_000
"""A workbook is written while its request waits."""
MARKS = ["simulated", INSTRUCTIONS_VERSION, "counted", "not_counted_because", "milliseconds", "answered"]


class AnswerRow(NamedTuple):
    annotator: str
    rows: list[Observation]
    also_shown: list[str]
    """Excluded items that a best–worst answer counts without."""
    suggestion: str
    marks: list[Any]


Items = dict[str, ShownItem]
Laid = tuple[list[str], Callable[[AnswerRow, Items], Iterator[list[Any]]]]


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
    return begun(xlsx_chunks(*_table(round)))


def _table(round: Round) -> tuple[list[str], Iterator[list[Any]]]:
    tuples, discussed = round.kind.shape.traits.compares_items, round.discussed_units.exists()
    columns, rows_of = (_of_tuples if tuples else _of_items)(round)
    versions, as_given = codebook_columns(round)

    def rows() -> Iterator[list[Any]]:
        for some in batches(_given(round, discussed, as_given), 500):
            items = {} if tuples else _items_of(round, some)
            yield from (row + given.marks for given in some for row in rows_of(given, items))

    return [*columns, *MARKS, *versions, *[BLIND, LATER] * discussed], rows()


def _items_of(round: Round, answers: list[AnswerRow]) -> Items:
    stored = round.study.items_with({row.item for given in answers for row in given.rows})
    rows = stored.values_list("position", *SHOWN_FIELDS)
    items = round.kind.own_items(round.spec.settings) or [
        shown_item(*row) for position, *row in rows if position < round.items_seen
    ]
    return {item["id"]: item for item in items}


def _of_items(round: Round) -> Laid:
    columns, cells_of = answer_header(round.variables), item_rows(round.variables, texts=True)
    filled = {name for item in items_in_turn(round) for name, cell in item.items() if cell}
    about = [name for name in ("text", "text2", "target", "topic") if name in filled]
    suggests = round.spec.suggests

    def rows_of(given: AnswerRow, items: Items) -> Iterator[list[Any]]:
        for row in cells_of(given.rows, lambda _: (given.annotator, [])):
            item = items.get(row[0])
            yield [*row, *[given.suggestion] * suggests, *(item and item.get(name) for name in about)]

    return ["item", "annotator", *columns, *[SUGGESTION] * suggests, *about], rows_of


def _of_tuples(round: Round) -> Laid:
    columns, cells_of = tuple_table(round)

    def rows_of(given: AnswerRow, items: Items) -> Iterator[list[Any]]:
        for row in cells_of(given.rows, lambda _: (given.annotator, [])):
            yield [*row, given.also_shown or None]

    return [*columns, "also_shown"], rows_of


def _answers(round: Round) -> QuerySet[Answer]:
    return standing_answers(round).filter(assignment__state=Assignment.State.ANSWERED)


def _given(
    round: Round, discussed: bool, as_given: Callable[[Observation], list[Any]]
) -> Iterator[AnswerRow]:
    """In the order of the report's answers. Each comes with its marks, so that none belongs to another moment."""
    person = "assignment__enrolment__participant__"
    # A blind answer that was replaced keeps its row, so that reliability can be computed from this table.
    given = (
        _answers(round) | Answer.objects.filter(pk__in=replaced_answers(round))
        if discussed
        else _answers(round)
    )
    changes = later_changes(round)
    answers = stream_rows(
        given.order_by("id"),
        ExpressionWrapper(Q(revision=F("assignment__revision")), BooleanField()),
        "original",
        *(person + name for name in ("pseudonym", "simulated", "exclusion")),
        *(
            f"assignment__{name}"
            for name in ("id", "unit__items", "purpose", "surplus", "imported", "suggestion")
        ),
        "value",
        "codebook_version",
        "instructions_version",
        "milliseconds",
        "created",
    )
    left_out, flatten, settings = left_out_of(round), round.kind.flatten, round.spec.settings
    for stands, original, annotator, simulated, exclusion, *more in answers:
        number, keys, purpose, surplus, imported, suggestion, value, codebook, *rest = more
        version, milliseconds, moment = rest
        rows = [
            Observation(item, annotator, question, said, number, codebook_version=codebook)
            for item, question, said in flatten(settings, keys, value or {})
        ]
        kept = list(left_out.sift(rows))
        reasons = {
            purpose: purpose != Assignment.Purpose.WORK,
            "model": exclusion == Participant.A_MODEL,
            "excluded participant": exclusion,
            "surplus": surplus,
            "excluded item": not kept,
            REPLACED: not stands and number in changes,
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
        marks += as_given(
            Observation(keys[0], annotator, "", None, number, None, codebook, original or value)
        )
        if discussed:
            marks += [not stands or number not in changes, changes.get(number)]
        also_shown = [] if reason else [key for key in keys if key in left_out.excluded]
        yield AnswerRow(annotator, rows if reason else kept, also_shown, suggestion or "", marks)
