"""Reading a file of predictions against a study's items. It keeps twelve bytes for each item and model."""

import json
import math
from array import array
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path, PurePath

from agreement.labellers.columns import CONFIDENCE, ITEM, LABEL, MODEL, NO_ANSWER, label_column
from agreement.labellers.labels import ItemLabel, Predicted
from agreement.labellers.options import PredictionOptions
from agreement.labellers.queries import labelled_variable
from agreement.labellers.spellings import LabelSpellings
from agreement.stats.estimates.outcomes import as_number, spelling
from studies.errors import Refusal, TooLarge
from studies.items.importing import item_rows
from studies.judgments.doubts.models import MODEL_LABELLED
from studies.kinds import Variable
from studies.models import Round
from studies.tables import Table, listing, shorten
from studies.tables.pieces import read_pieces

MOST_MODELS = 20
MOST_EXAMPLES = 5
KNOWN_CELLS = 10_000
BLANK, UNKNOWN = math.nan, math.inf


class ModelColumn:
    """One model's labels on one question, by position. A label is kept as its number, and a score as itself."""

    def __init__(self, variable: Variable, size: int, rename: dict[str, str]) -> None:
        self.variable, self.spellings = variable, LabelSpellings(variable)
        self.numbers, self.confidences = array("d", [BLANK]) * size, array("f", [BLANK]) * size
        self.rename = {spelling(own): label for own, label in rename.items()}
        self.count = 0
        self._known: dict[str, int] = {}
        self.number_of = lru_cache(KNOWN_CELLS)(self._number_of)

    def _number_of(self, cell: str) -> float:
        value = self.spellings.value_of(self.rename.get(spelling(cell), cell)) if cell else None
        if value is None:
            return BLANK if cell in NO_ANSWER else UNKNOWN
        return (
            value if isinstance(value, float) else self._known.setdefault(json.dumps(value), len(self._known))
        )

    def labels(self, *, confident: bool) -> Iterator[ItemLabel]:
        values: list[Predicted] = list(map(json.loads, self._known))
        for position, (number, sure) in enumerate(zip(self.numbers, self.confidences, strict=True)):
            if not math.isnan(number):
                value = values[int(number)] if values else number
                yield ItemLabel(position, value, sure if confident and not math.isnan(sure) else None)


class PredictionFile:
    """It refuses a file before any of it is stored. `models` goes by name and question."""

    def __init__(self, round: Round, name: str, options: PredictionOptions) -> None:
        self.round, self.study, self.name, self.options = round, round.study, name, options
        self.question = labelled_variable(round, options.question).key
        self.models: dict[tuple[str, str], ModelColumn] = {}
        self.warnings: list[str] = []
        self.counts, self.first = Counter[str](), dict[str, str]()
        """How often each kind of trouble was met, and where it was first."""
        self.strangers: dict[str, None] = {}
        self.unknown_labels: dict[str, None] = {}
        self.matched = bytearray(self.study.item_count)
        self._columns: tuple[str, str] | None = None

    def read(self, path: Path, progress: Callable[[float], None]) -> None:
        for table in read_pieces(path, self.name, [*ITEM, *LABEL, *MODEL, *CONFIDENCE]):
            self.warnings += table.warnings
            self._take(table)
            progress(min(self.counts["rows"] / (self.study.item_total * max(len(self.models), 1)), 1))
        self._check()
        self.warnings += self._notes()

    @property
    def confident(self) -> bool:
        return not self.counts["odd confidence"]

    def _take(self, table: Table) -> None:
        self._columns = self._columns or (
            table.find(*ITEM) or table.require("item", "id"),
            label_column(table),
        )
        ids, labels = (_cells(table, name) for name in self._columns)
        positions = dict(item_rows(self.study, set(ids), "key", "position"))
        # Only in Standpoint's own tables is `question` sure to hold a question's key.
        own = _cells(table, "source")[:1] == [MODEL_LABELLED]
        keys = zip(_cells(table, *MODEL), _cells(table, *["question"] * own), strict=True)
        columns = lru_cache(MOST_MODELS)(self._column_of)
        self.counts["rows"] += len(table)
        for row, (item, cell, key, sure) in enumerate(
            zip(ids, labels, keys, _cells(table, *CONFIDENCE), strict=True)
        ):
            if (at := positions.get(item)) is None:
                self._note("stranger", table, row, self.strangers, item)
                continue
            self.matched[at], column = 1, columns(*key)
            number = column.number_of(cell)
            if number == UNKNOWN:
                self._note("unknown", table, row, self.unknown_labels, cell)
            elif math.isnan(number):
                self._note("blank", table, row)
            elif math.isnan(column.numbers[at]):
                column.numbers[at], column.count = number, column.count + 1
                column.confidences[at] = self._confidence(sure, table, row)
            elif column.numbers[at] == number:
                self._note("repeat", table, row)
            else:
                raise Refusal(
                    f"{table.where(row)}: '{shorten(item)}' is listed again, with another label. Keep one row for "
                    "each item, or tell the models apart in a column 'model'."
                )

    def _column_of(self, model: str, question: str) -> ModelColumn:
        name = model or self.options.name or PurePath(self.name).stem
        if (key := (name, question or self.question)) not in self.models:
            if len(self.models) == MOST_MODELS:
                raise TooLarge(
                    f"{self.name} names more than {MOST_MODELS} models. Is 'model' the right column?"
                )
            variable = labelled_variable(self.round, key[1])
            self.models[key] = ModelColumn(variable, len(self.matched), self.options.rename)
        return self.models[key]

    def _confidence(self, cell: str, table: Table, row: int) -> float:
        if cell in NO_ANSWER:
            return BLANK
        sure = as_number(cell.removesuffix("%").replace(",", ".")) / (100 if cell.endswith("%") else 1)
        if 0 <= sure <= 1:
            return sure
        self._note("odd confidence", table, row)
        return BLANK

    def _note(
        self, kind: str, table: Table, row: int, seen: dict[str, None] | None = None, cell: str = ""
    ) -> None:
        if not self.counts[kind]:
            self.first[kind] = table.where(row)
        self.counts[kind] += 1
        if seen is not None and len(seen) < MOST_EXAMPLES:
            seen[cell] = None

    def _check(self) -> None:
        rows, strangers = self.counts["rows"], self.counts["stranger"]
        if not rows:
            raise Refusal(f"{self.name} has a header but no rows.")
        # A study may hold a part of the corpus that was labelled.
        if 2 * strangers > rows and 2 * self.matched.count(1) < self.study.item_total:
            own = list(self.study.items.values_list("key", flat=True)[:3])
            raise Refusal(
                f"The ids do not match: {strangers:,} of the {rows:,} rows of {self.name} name no item of the study. "
                f"The file has {listing(list(self.strangers)[:3])}, and the study {listing(own)}."
            )
        if self.counts["unknown"] and not self.options.skip_unknown:
            offered = [value for column in self.models.values() for value in column.variable.values]
            raise Refusal(
                f"Labels that the round does not have: {listing(list(self.unknown_labels))}, in "
                f"{self.counts['unknown']:,} of {rows:,} rows (first at {self.first['unknown']}). It has "
                f"{listing(list(dict.fromkeys(offered))) or 'numbers'}. Rename them, or let them count as unanswered."
            )
        if silent := [name for (name, _), column in self.models.items() if not column.count]:
            raise Refusal(f"{self.name} has no label from {listing(silent)}.")

    def _notes(self) -> Iterator[str]:
        """They stay on record, and so quote no cell."""
        kinds = {
            "stranger": "Rows whose id is no item of the study were left out",
            "unknown": "Rows with a label that the round does not have count as unanswered",
            "blank": "Rows without a label count as unanswered",
            "repeat": "Rows that repeat an earlier one were left out",
            "odd confidence": "The confidences were left out, because some are no number from 0 to 1",
        }
        for kind, words in kinds.items():
            if count := self.counts[kind]:
                yield f"{words}: {count:,} ({'first at ' * (count > 1)}{self.first[kind]})."
        if absent := self.study.item_total - self.matched.count(1):
            yield f"Items of the study that {self.name} does not list: {absent:,}."


def _cells(table: Table, *names: str) -> list[str]:
    column = table.find(*names)
    return list(map(str.strip, table.column(column))) if column else [""] * len(table)
