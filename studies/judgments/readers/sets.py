"""Finding the questions whose answers are sets of labels, and keeping each label of a set."""

import re
from collections.abc import Collection, Sequence
from itertools import chain

from studies.judgments.cells import sets, values
from studies.judgments.cells.sets import MARKS, Split, listed_in
from studies.judgments.layout import Layout
from studies.judgments.questions import Unclear, reading
from studies.judgments.readers.notes import are_own_words
from studies.judgments.result import MAIN, Judgments
from studies.tables import shorten

TIGHT_COMMA = re.compile(r",(?! )")


def separate(columns: Sequence[Collection[str]], result: Judgments) -> list[Split | None]:
    """How to take apart the cells of each column, the labels' being the first. It settles the layout's separator.

    `columns` has their different cells. A separator parts only the columns that bear it out, since a comma may
    stand between the labels of one question and within those of another.
    """
    layout = result.layout
    if layout.label_separator is None:
        result.layout = layout = layout.but(label_separator=_propose(columns, result))
    if not (mark := layout.label_separator):
        return [None] * len(columns)
    parted = [_verdict(mark, cells, result) != "no" for cells in columns]
    split = _splitter(mark, result)
    if not any(parted):
        parted = [not place or not _is_prose(cells, split) for place, cells in enumerate(columns)]
    return [split if one else None for one in parted]


def _propose(columns: Sequence[Collection[str]], result: Judgments) -> str | None:
    marks = MARKS.replace(",", "") if result.layout.decimal == "," else MARKS
    found = [
        (verdict, mark, cells)
        for place, cells in enumerate(columns)
        if place or not _are_offered(cells, result.layout)
        for mark in marks
        # Beside the labels, commas and slashes are too common to ask about.
        if (verdict := _verdict(mark, cells, result)) == "yes" or not place or mark in ";|"
    ]
    if sure := next((mark for verdict, mark, _ in found if verdict == "yes"), None):
        return sure
    for verdict, mark, cells in found:
        if verdict == "perhaps":
            split = _splitter(mark, result)
            example = shorten(next(cell for cell in cells if len(split(cell)) > 1))
            raise Unclear(
                f"{result.name} has '{example}', which may be one label or several.",
                [
                    reading(f"'{example}' is a set of labels", label_separator=mark),
                    reading(f"'{example}' is one label", label_separator=""),
                ],
            )
    return None


def _are_offered(cells: Collection[str], layout: Layout) -> bool:
    offered = set(map(values.label_key, layout.labels or ()))
    return bool(offered) and offered.issuperset(map(values.label_key, cells))


def _verdict(mark: str, cells: Collection[str], result: Judgments) -> str:
    split = _splitter(mark, result)
    if not any(mark in cell for cell in cells):
        return "no"
    verdict = sets.is_separator(mark, cells, split)
    if split == TIGHT_COMMA.split and any(re.search(r"\D,[^ ]", cell) for cell in cells):
        verdict = "yes"
    return "no" if verdict == "no" or _is_prose(cells, split) else verdict


def _is_prose(cells: Collection[str], split: Split) -> bool:
    """Long options come again in other sets, and the clauses of people's own words do not."""
    return len(cells) > 2 and are_own_words(part.strip() for cell in cells for part in split(cell))


def _splitter(mark: str, result: Judgments) -> Split:
    """Qualtrics sets no space after the comma between two choices, so one with a space is part of a choice."""
    return TIGHT_COMMA.split if (mark, result.format) == (",", "Qualtrics") else lambda cell: cell.split(mark)


def parts_of(cell: str, split: Split | None) -> list[str]:
    parts = listed_in(label := cell.strip())
    parts = parts if parts is not None else split(label) if split else [label]
    return list({values.label_key(part): part.strip() for part in parts if part.strip()}.values())


def keep_sets(question: str, cells: list[str], parts: dict[str, list[str]], result: Judgments) -> list[str]:
    """Each cell as one label, whose own labels go into `result.sets`. `parts` lacks the cells with no answer."""
    given = list(chain.from_iterable(parts.get(cell, ()) for cell in cells))
    spelt = dict(zip(given, values.unify_labels(given, result), strict=True))
    if question == MAIN and result.layout.labels:
        offered = {values.label_key(label): label for label in result.layout.labels}
        spelt = {own: offered.get(values.label_key(usual), usual) for own, usual in spelt.items()}
    members = {cell: sets.in_order(spelt[part] for part in own) for cell, own in parts.items()}
    result.sets[question] = {sets.written(labels): labels for labels in members.values()}
    names = {cell: sets.written(labels) for cell, labels in members.items()}
    return [names.get(cell, "") for cell in cells]


def combine(groups: list[list[int]], result: Judgments) -> None:
    """The last row of each group gets the labels of all its rows."""
    known = {label: (label,) for label in result.labels if label} | result.sets.get(MAIN, {})
    result.labels = labels = list(result.labels)
    for group in groups:
        members = sets.in_order(one for row in group for one in known.get(labels[row], ()))
        if members:
            labels[group[-1]] = sets.written(members)
            known[labels[group[-1]]] = members
    if MAIN in result.sets or any(len(members) > 1 for members in known.values()):
        result.sets[MAIN] = known
