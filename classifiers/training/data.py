"""A release's gold and a study's items, as the rows of strings that the estimators take."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from django.db.models import QuerySet

from classifiers.estimators.recipe import Row
from classifiers.estimators.rows import THREAD_DEPTH, thread_of
from classifiers.estimators.set_cells import undecided_column, written
from classifiers.files.sources import ITEM, ROUND, STANCE, UNDECIDED, GoldColumn, gold_columns
from gold.releases.building.splits import official_splits
from gold.releases.queries import released_attributes, released_round
from studies.db.batches import batches
from studies.db.bulk import stream_rows
from studies.items.importing import item_rows
from studies.kinds import kinds
from studies.models import Item

POSITION = "position"
FIELDS = ("key", "position", "text", "topic", "parent", "target", "columns")


class TrainingData:
    """Texts and columns are read from the study, where an item may since have got its text, or been removed."""

    def __init__(self, source: GoldColumn) -> None:
        self.source, self.part = source, released_round(source.release, source.round)
        self.gold = {row["item"]: row for row in self.part.gold.rows()}
        self.known = self.gold | self._undecided() if source.soft else self.gold
        """The items that a model can learn from."""
        self.other_labels = {
            slug: {
                row["item"]: _cell(row.get("label", row.get("labels")))
                for row in released_round(source.release, slug).gold.rows()
            }
            for slug in source.other_rounds
        }
        kind = kinds()[source.description["kind"]]
        self.target = kind.target(kind.Settings.model_validate(source.description["settings"]))
        self.has_targets = "target" in gold_columns(source.description)

    def examples(self) -> tuple[list[Row], list[Row]]:
        """The rows to learn from, and those of the release's test split, which no model ever learns from.

        An item that the release placed in no split is related to items of several, and serves as neither.
        """
        source, columns = self.source, self.source.columns
        columns += [undecided_column(source.label)] * ("sets" in source.tasks)
        # An id that was removed after the release may stand for another text by now.
        gone = source.release.study.removed_items.filter(removed__gte=source.release.created)
        attributes = released_attributes(source.release) if source.soft else {}
        released = self.known.keys() - set(gone.values_list("key", flat=True))
        parts = (source.release.study.items_with(keys) for keys in batches(released, 500))
        items = {row["item"]: row for row in self.rows_of(parts)}
        rows: dict[bool, list[Row]] = {False: [], True: []}
        for found in self.part.judgments.rows() if source.per_judgment else self.gold.values():
            if found["item"] not in items or (gold := self.known[found["item"]]).get("split", "") is None:
                continue
            row = {**items[found["item"]], source.label: _cell(found[source.label])}
            if source.per_judgment:
                row["annotator"] = found["annotator"]
            if source.soft:
                if not row[source.label]:
                    continue
                row = dict.fromkeys(source.attributes, "") | attributes.get(found["annotator"], {}) | row
            if source.soft or not source.per_judgment:
                cells = gold | {STANCE + one["target"]: one["stance"] for one in gold.get("targets") or ()}
                row |= {name: _cell(cells.get(name)) for name in columns if name not in row}
            rows[gold.get("split") == "test"].append(row)
        return rows[False], rows[True]

    def _undecided(self) -> dict[str, dict[str, Any]]:
        """The items on which people disagreed too much for gold, each with its split if the release has any."""
        items = [row["item"] for row in self.part.exclusions.rows() if row["reason"] in UNDECIDED]
        if "split" not in gold_columns(self.source.description):
            return {item: {} for item in items}
        release = self.source.release
        placed = {key: split for split, keys in (release.placements or {}).items() for key in keys}
        placed |= official_splits(release.study)
        return {item: {"split": placed.get(item)} for item in items}

    def unlabelled(self, stop: int | None = None) -> Iterator[Row]:
        """The items that wait for a label, among the study's first `stop`."""
        items, settled = self.source.release.study.items, self.settled()
        found = self.rows_of([items if stop is None else items.filter(position__lt=stop)])
        return (row for row in found if row["text"] and row["item"] not in settled)

    def settled(self) -> set[str]:
        """The ids of the items that have a value in the source's column, or need none.

        What a curator excluded is not waiting for a label, nor is an item whose gold hides the question.
        """
        excluded = {row["item"] for row in self.part.exclusions.rows() if row["reason"] == "excluded"}
        if self.source.shown_if:
            given = f"{self.source.label.rpartition('.')[0]}.judgments"
            excluded |= {item for item, row in self.gold.items() if row[given] is None}
        column = str(self.part.score) if "judgments" in self.source.tasks else self.source.label
        return excluded | {item for item, row in self.gold.items() if row.get(column) is not None}

    def rows_of(self, parts: Iterable[QuerySet[Item]]) -> Iterator[dict[str, Any]]:
        found = chain.from_iterable(stream_rows(part, *FIELDS) for part in parts)
        return chain.from_iterable(map(self._rows, batches(found)))

    def _rows(self, found: list[tuple[Any, ...]]) -> Iterator[dict[str, Any]]:
        study, parents = self.source.release.study, dict[str, Row]()
        wanted = {row[FIELDS.index("parent")] for row in found}
        for _ in range(THREAD_DEPTH):
            above = list(item_rows(study, wanted - parents.keys() - {""}, "key", "text", "parent"))
            parents |= {key: {"text": text, "parent": parent} for key, text, parent in above}
            wanted = {parent for _, _, parent in above}
        for key, position, text, topic, parent, target, columns in found:
            row = {"item": key, POSITION: position, "text": text, "topic": topic}
            row["thread"] = thread_of({"parent": parent}, parents)
            if self.has_targets:
                row["target"] = target or self.target
            row |= {ITEM + name: columns.get(name, "") for name in study.item_columns}
            yield row | {ROUND + slug: labels.get(key) or "" for slug, labels in self.other_labels.items()}


def _cell(value: Any) -> str:
    return "" if value is None else written(value) if isinstance(value, list) else str(value)
