"""An open item's answers as a table: a column for each coder and for the decision, and a row for each question."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from gold.calibration.queries import DiscussedItem, TeamAnswer
from gold.curation.display import passages
from studies.kinds import Shape
from studies.observations import Change
from studies.screens.answer_words import EMPTY, AnswerPart, AnswerWords, WordedAnswer


@dataclass
class ComparedCell:
    answer: TeamAnswer | None
    """None in the decision's column."""
    now: WordedAnswer | None
    """None for a skip."""
    before: WordedAnswer | None = None
    """The blind answer, where it was another."""
    unusual: set[AnswerPart] = field(default_factory=set)
    """The parts that no majority of the coders has."""
    lacking: list[AnswerPart] = field(default_factory=list)
    """The ticks and spans that a majority has, and this coder has not."""
    passages: list[tuple[str, str]] = field(default_factory=list)


@dataclass
class ComparedRow:
    heading: str
    cells: list[ComparedCell]
    differs: bool


def compared_rows(words: AnswerWords, discussed: DiscussedItem) -> list[ComparedRow]:
    """Without the questions to which nobody said anything, unless that is the only one."""
    items: list[Any] = [discussed.item]

    def worded(answer: TeamAnswer, value: dict[str, Any] | None) -> Sequence[WordedAnswer | None]:
        return (
            [None] * len(words.variables)
            if value is None
            else words.of(items, value, answer.codebook_version)
        )

    columns = [(one, worded(one, one.value), worded(one, one.blind_value)) for one in discussed.answers]
    decided, rows = _decided(words, discussed), []
    for place, variable in enumerate(words.variables):
        cells = [_cell(answer, now[place], before[place]) for answer, now, before in columns]
        differs = not variable.shape.traits.is_free_text and _compare(cells)
        cells += [ComparedCell(None, decided[place])] if decided else []
        said = [one for cell in cells for one in (cell.now, cell.before) if one and one.asked]
        for cell in cells if variable.shape == Shape.SPANS else ():
            marks = [
                {"start": at[0], "end": at[1], "stance": one.key}
                for one in (cell.now.parts if cell.now else ())
                if (at := one.place)
            ]
            cell.passages = list(passages(discussed.item["text"], marks)) if marks else []
        if not place or any(one.absence != EMPTY for one in said):
            rows.append(ComparedRow(words.heading(variable, items[0]), cells, differs))
    return rows


def _cell(answer: TeamAnswer, now: WordedAnswer | None, before: WordedAnswer | None) -> ComparedCell:
    changed = (
        answer.later in (Change.CHANGED, Change.SKIPPED)
        and before
        and (not now or _gist(before) != _gist(now))
    )
    return ComparedCell(answer, now, before if changed else None)


def _gist(answer: WordedAnswer) -> tuple[frozenset[AnswerPart], str]:
    return frozenset(answer.parts), answer.absence


def _compare(cells: list[ComparedCell]) -> bool:
    """Note in each cell where it departs from the majority. That is one of those who were offered the thing."""
    asked = [(cell, cell.now, cell.answer) for cell in cells if cell.now and cell.now.asked and cell.answer]
    counts, differs = Counter(part for _, now, _ in asked for part in dict.fromkeys(now.parts)), False
    for part, count in counts.items():
        offered = [
            (cell, now)
            for cell, now, answer in asked
            if part in now.parts
            or now.variable.shape != Shape.SETS
            or now.variable.offered(part.key, answer.codebook_version)
        ]
        differs |= count < len(offered)
        for cell, now in offered:
            if part in now.parts and 2 * count <= len(offered):
                cell.unusual.add(part)
            elif part not in now.parts and 2 * count > len(offered) and now.variable.shape != Shape.LABELS:
                cell.lacking.append(part)
    return differs


def _decided(words: AnswerWords, discussed: DiscussedItem) -> list[WordedAnswer]:
    decision, items = discussed.decision, list[Any]([discussed.item])
    if decision is None or decision.excluded:
        return []
    key = discussed.item["id"]
    rows = [(key, question, label) for question, label in decision.labels.items() if label is not None]
    rows += [
        (key, one.key, span)
        for one in words.variables
        if one.shape == Shape.SPANS
        for span in decision.spans or ()
    ]
    return words.of_rows(items, rows, words.round.codebook_version)
