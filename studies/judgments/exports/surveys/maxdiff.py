"""Best–worst judgments in a survey: grids in which each respondent marks one row as best and one as worst."""

import re
from collections import defaultdict
from collections.abc import Sequence

from studies.errors import Refusal
from studies.judgments.cells import values
from studies.judgments.cells.reshaping import from_records
from studies.judgments.exports.surveys.blocks import Block, SurveyQuestion
from studies.judgments.layout import Layout
from studies.judgments.questions import Unclear, reading
from studies.judgments.readers.best_worst import read_best_worst
from studies.judgments.result import Judgments
from studies.tables import Table, listing

BEST = re.compile(r"\b(best|most|highest|am besten|am meisten|meilleur|le plus|mejor|más)\b", re.IGNORECASE)
WORST = re.compile(
    r"\b(worst|least|lowest|am schlechtesten|am wenigsten|pire|le moins|peor|menos)\b|^-1$", re.IGNORECASE
)
PIPED = re.compile(r"\d+\.\d+_MAXDIFF")
"""The column in which Qualtrics keeps the item that a screen showed in one of its rows."""
MOST_ON_A_SCREEN = 7


def maxdiff_screens(table: Table, questions: list[SurveyQuestion], seen: str) -> list[Block]:
    grids = defaultdict[str, Block](list)
    for one in questions:
        if one.grid:
            grids[one.column.rpartition("_")[0] if "[" not in one.column else one.grid].append(one)
    return [grid for grid in grids.values() if len(grid) > 2 and _has_two_marks(table, grid, seen)]


def _has_two_marks(table: Table, grid: Block, seen: str) -> bool:
    rows = zip(*(table.column(one.column) for one in grid), strict=True)
    marked = [marks for row in rows if (marks := [cell for cell in row if cell.strip() and cell != seen])]
    used = {mark for marks in marked for mark in marks}
    both = sum(len(set(marks)) == 2 for marks in marked)
    return len(used) == 2 and all(len(marks) <= 2 for marks in marked) and both >= 0.8 * len(marked)


def read_maxdiff(
    table: Table, people: list[str], screens: list[Block], seen: str, layout: Layout, format: str
) -> Judgments:
    marks = {cell for grid in screens for one in grid for cell in table.column(one.column) if cell.strip()}
    worst, best = _worst_and_best(table, sorted(marks - {seen}), layout)
    records, places = [], []
    for row, person in enumerate(people):
        for grid in screens:
            cells = [table.column(one.column)[row] for one in grid]
            if best not in cells and worst not in cells:
                continue
            items = [table.column(one.row)[row] if PIPED.fullmatch(one.row) else _name(one) for one in grid]
            shown = [items[place] for place in _shown(table, row, grid, cells, seen)]
            record = {f"item{place}": item for place, item in enumerate(shown, 1)} | {"annotator": person}
            for role, mark in (("best", best), ("worst", worst)):
                record[role] = items[cells.index(mark)] if mark in cells else ""
            records.append(record)
            places.append(f"{table.where(row)}, column '{grid[0].column}'")
    flat = from_records(table.name, records, places)
    roles = {role: [role] for role in ("annotator", "best", "worst")}
    roles["items"] = [name for name in flat.columns if name.startswith("item")]
    result = read_best_worst(flat, layout.with_roles(roles), f"{format} MaxDiff")
    result.item_columns["text"] = {item: item for item in result.item_ids}
    return result


def _name(question: SurveyQuestion) -> str:
    return question.text or question.column


def _worst_and_best(table: Table, marks: list[str], layout: Layout) -> Sequence[str]:
    if len(marks) != 2:
        raise Refusal(
            f"{table.name} marks best and worst in different ways: {listing(marks)}. Name the items' columns."
        )
    if layout.labels:
        spelt = {values.label_key(mark): mark for mark in marks}
        if sorted(map(values.label_key, layout.labels)) != sorted(spelt):
            raise Refusal(
                f"The labels of {table.name} are {listing(marks)}. List the one for the worst first."
            )
        return [spelt[values.label_key(label)] for label in layout.labels]
    for low, high in (marks, marks[::-1]):
        if (WORST.search(low) and not WORST.search(high)) or (BEST.search(high) and not BEST.search(low)):
            return low, high
    raise Unclear(
        f"{table.name} holds best–worst judgments marked {listing(marks)}, and does not say which is which.",
        [
            reading(f"'{high}' marks the best item and '{low}' the worst", labels=[low, high])
            for high, low in (marks, marks[::-1])
        ],
    )


def _shown(table: Table, row: int, grid: Block, cells: list[str], seen: str) -> list[int]:
    """The places of the rows that were on the screen. A grid may show a random few of them."""
    tag = grid[0].column.rpartition("_")[0]
    numbers = [one.column.rpartition("_")[2] for one in grid]
    if all(table.find(f"{tag}_DO_{number}") for number in numbers):
        return [place for place, number in enumerate(numbers) if table.column(f"{tag}_DO_{number}")[row]]
    if order := table.find(f"{tag}_DO", f"DO-Q-{tag}"):
        listed = set(table.column(order)[row].split("|"))
        places = [place for place, one in enumerate(grid) if {numbers[place], one.text} & listed]
        if len(places) == len(listed):
            return places
    if seen and seen in cells:
        return [place for place, cell in enumerate(cells) if cell]
    if len(grid) > MOST_ON_A_SCREEN:
        raise Refusal(
            f"{table.where(row)}: the file does not say which of the {len(grid)} items of '{grid[0].grid}' were "
            "shown. Export it again with the viewing order."
        )
    return list(range(len(grid)))
