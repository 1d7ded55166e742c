"""The answers.csv and answers.xlsx that Standpoint exports for a round. Only the rows marked `counted` count."""

from studies.judgments.exports.own.release_tables import read_answers
from studies.judgments.layout import Layout
from studies.judgments.parts import stack
from studies.judgments.result import Judgments
from studies.tables import Table
from studies.tables.table import tally
from studies.tables.writing import LOOKS_ESCAPED

FORMAT = "Standpoint answers"


def is_export(table: Table) -> bool:
    columns = set(table.columns)
    return {"annotator", "counted", "not_counted_because"} <= columns and bool({"item", "best"} & columns)


def read_own_table(name: str, tables: list[Table], layout: Layout) -> Judgments:
    table = stack(name, tables) if len(tables) > 1 else tables[0]
    # A spreadsheet that has saved the file writes TRUE.
    uncounted = [row for row, cell in enumerate(table.column("counted")) if cell.casefold() != "true"]
    counted = table.without([table.numbers[row] for row in uncounted])
    if table.framing.separator:
        counted = counted.replacing({name: _unescaped(counted.column(name)) for name in table.columns})
    result = read_answers(counted, layout, FORMAT)
    result.warnings += tally("Answers that the round does not count were left out", uncounted, table.where)
    return result


def _unescaped(cells: list[str]) -> list[str]:
    return [cell[1:] if LOOKS_ESCAPED.match(cell) else cell for cell in cells]
