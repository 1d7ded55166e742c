"""Emptying removed items' texts in a release's tables. Their ids, and what people said of them, stay."""

import json
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from gold.releases.amending.erased import Erased
from gold.releases.model_labels import ENDING
from gold.releases.tables import Cells, described_table
from studies.models import Answer
from studies.observations import flattened
from surveys.review.queries import decisions_of

SHORTEST_QUOTED = 20
"""A shorter text can stand inside another by chance, so it counts as repeated only where it stands alone."""


class RemovedTexts:
    """Those of the removed items, as far as the release still has them. The study does not."""

    def __init__(self) -> None:
        self.by_start: dict[str, set[str]] = defaultdict(set)

    def add(self, text: str) -> None:
        if text := _folded(text):
            self.by_start[text[:SHORTEST_QUOTED]].add(text)

    def repeated_in(self, cell: str) -> bool:
        cell = _folded(cell)
        return any(
            cell.startswith(text, start)
            for start in range(max(len(cell) - SHORTEST_QUOTED, 0) + 1)
            for text in self.by_start.get(cell[start : start + SHORTEST_QUOTED], ())
        )


def empty_texts(folder: Path, rounds: list[dict[str, Any]], erased: Erased) -> bool:
    """Returns whether there were any."""
    tables = [
        (table, _taken_back(round["slug"], erased) if "review" in table.columns else _never)
        for round in rounds
        for table in (described_table(folder, one) for one in round["tables"])
        if "item" in table.columns and not table.name.endswith(ENDING)
    ]
    texts, found = RemovedTexts(), False
    for described in (one for round in rounds for one in round["tables"] if one["name"].endswith(ENDING)):
        found |= described_table(folder, described).edit(
            lambda row: None if row["item"] in erased.items else row
        )
    for table, taken_back in tables:
        for row in table.cells():
            own = ("text", "text2") if row["item"] in erased.items else _typed(row) if taken_back(row) else ()
            for name in own:
                texts.add(row.get(name, ""))
    # Repeats of a text go first, so that after a crash the text is still there to find them by.
    tables.sort(key=lambda one: ("text" in one[0].columns, "review" in one[0].columns))
    for table, taken_back in tables:
        found |= table.edit(partial(_emptied, erased=erased, texts=texts, taken_back=taken_back))
    return found


def _emptied(row: Cells, erased: Erased, texts: RemovedTexts, taken_back: Callable[[Cells], bool]) -> Cells:
    if row["item"] not in erased.items:
        repeats = (name for name in _typed(row) if taken_back(row) or texts.repeated_in(row[name]))
        return row | dict.fromkeys(repeats, "")
    own = (name for name in row if name in ("text", "text2") or name.startswith("item:"))
    row = row | dict.fromkeys([*own, *_typed(row)], "")
    if row.get("spans"):
        spans = [span | {"quote": ""} if "quote" in span else span for span in json.loads(row["spans"])]
        row["spans"] = json.dumps(spans, ensure_ascii=False)
    return row


def _typed(row: Cells) -> list[str]:
    """The columns in which this row has free text: answers, assertions and curators' notes."""
    notes = ("note", "detail") if row.get("reason") == "excluded" else ("note",)
    return [
        name
        for name, cell in row.items()
        if cell and (name in notes or (name.endswith(".text") and not name.startswith("item:")))
    ]


def _taken_back(slug: str, erased: Erased) -> Callable[[Cells], bool]:
    """Whether a row of the round's judgments is an assertion that became one of the removed items.

    A release that is older than the item cannot name it. There the sign is that the study has lost the wording.
    """
    round = erased.study.rounds.filter(slug=slug).first()
    if round is None or not any(key.startswith(f"{slug}-") for key in erased.items):
        return _never
    answers = Answer.objects.filter(assignment__enrolment__round=round, skip="")
    said = [(row.annotator, row.value) for row in flattened(round, answers) if isinstance(row.value, str)]
    said += decisions_of(round).values_list("assignment__enrolment__participant__pseudonym", "text")
    kept = {(erased.public(name), text) for name, text in said}

    def taken_back(row: Cells) -> bool:
        if row["became"]:
            return row["became"] in erased.items
        author = erased.public(row["annotator"])
        return author not in erased.pseudonyms and any(
            (author, row[name]) not in kept for name in _typed(row)
        )

    return taken_back


def _never(row: Cells) -> bool:
    return False


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())
