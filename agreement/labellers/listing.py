"""A labeller's labels beside their items: a page of them, or all as a table."""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import Any

from agreement.labellers.labels import ItemLabel
from agreement.labellers.queries import labels_at, stream_blocks, stream_labels
from agreement.models import LabelBlock, Labeller
from studies.db.batches import batches
from studies.judgments.doubts.models import MODEL_LABELLED
from studies.models import Item

COLUMNS = {
    "item": "text",
    "model": "text",
    "question": "text",
    "label": "text",
    "confidence": "number",
    "source": "text",
}
Listed = dict[str, Any]


def with_items(
    labeller: Labeller, labels: Iterable[ItemLabel], *fields: str
) -> Iterator[tuple[ItemLabel, Any]]:
    """Each label with these fields of its item."""
    items = Item.objects.filter(study=labeller.study_id, removed=None)
    for some in batches(labels, LabelBlock.SIZE):
        positions = [label.position for label in some]
        first, last = min(positions), max(positions)
        near = last - first < 3 * len(some)
        rows = items.filter(position__range=(first, last)) if near else items.filter(position__in=positions)
        found = {row[0]: row[1:] for row in rows.values_list("position", *fields)}
        yield from ((label, found[label.position]) for label in some if label.position in found)


def fair_rows(
    labeller: Labeller, labels: Iterable[ItemLabel] | None = None, *, texts: bool
) -> Iterator[Listed]:
    """With `COLUMNS`. The labels are those that estimates use, so none flatters the model."""
    same = {"model": labeller.name, "question": labeller.question, "source": MODEL_LABELLED}
    fields = ("key", "text") if texts else ("key",)
    for label, item in with_items(labeller, stream_labels(labeller) if labels is None else labels, *fields):
        value, confidence = label.fair
        yield {
            "item": item[0],
            "label": value,
            "confidence": confidence,
            "text": item[-1] if texts else None,
            **same,
        }


def by_confidence(labeller: Labeller, order: str) -> list[ItemLabel]:
    """`least_sure` or `surest`: the few that were noted when it finished."""
    positions = labeller.about.get(order, [])
    labels = labels_at(labeller, positions)
    return [labels[position] for position in positions if position in labels]


class LabelSequence:
    """The labels in their order, apart from the `hidden` positions, as a paginator takes them."""

    def __init__(self, labeller: Labeller, size: int, hidden: Collection[int] = ()) -> None:
        self.labeller, self.size, self.hidden = labeller, size, hidden

    def __len__(self) -> int:
        return self.size

    def __iter__(self) -> Iterator[ItemLabel]:
        return self._from(0)

    def __getitem__(self, wanted: slice) -> list[ItemLabel]:
        skipped = 0
        for block in stream_blocks(self.labeller):
            start = block.number * LabelBlock.SIZE
            count = sum(
                value is not None and at not in self.hidden for at, value in enumerate(block.values, start)
            )
            if skipped + count > wanted.start:
                return list(islice(self._from(start), wanted.start - skipped, wanted.stop - skipped))
            skipped += count
        return []

    def _from(self, start: int) -> Iterator[ItemLabel]:
        return (label for label in stream_labels(self.labeller, start) if label.position not in self.hidden)
