"""Adding a labeller, writing its labels, and erasing them."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import count, groupby
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from agreement.labellers.labels import ItemLabel, pack, unpack
from agreement.labellers.queries import labelled_variable, stream_blocks
from agreement.models import LabelBlock, Labeller
from studies.db.cursor import write_cursor
from studies.errors import Conflict, Refusal, or_missing
from studies.items.removed import Removal
from studies.jobs import cancel_jobs
from studies.models import Job, Round, Study

LONGEST_NAME = 200
MOST_NOTED = 200


def add_labeller(
    round: Round, question: str, name: str, source: str, origin: str = "", about: dict[str, Any] | None = None
) -> Labeller:
    """It has no labels yet, and nothing rests on it until `finish_labeller`. An empty question is the first."""
    key, name = labelled_variable(round, question).key, name.strip()
    if not 0 < len(name) <= LONGEST_NAME:
        raise Refusal(f"A model needs a name of at most {LONGEST_NAME} characters.")
    try:
        with transaction.atomic():
            return round.study.labellers.create(
                round=round.slug, question=key, name=name, source=source, origin=origin, about=about or {}
            )
    except IntegrityError:
        raise Conflict(
            f"“{name}” has labelled this question already. Delete those labels, or choose another name."
        ) from None


def free_name(study: Study, round: str, question: str, name: str) -> str:
    """The name, with a number if another model of this question has it."""
    taken = set(study.labellers.filter(round=round, question=question).values_list("name", flat=True))
    names = (f"{name[: LONGEST_NAME - 10]} ({number})" for number in count(2))
    return next(one for one in names if one not in taken) if name in taken else name[:LONGEST_NAME]


def write_labels(labeller: Labeller, labels: Iterable[ItemLabel]) -> None:
    """Add labels, or replace those of the same items, in short transactions. It is safe to repeat.

    Give them in the order of their positions: each change of block costs a transaction. The labels of items that
    have been removed meanwhile are dropped. The labeller is unfinished afterwards.
    """
    for number, group in groupby(labels, lambda label: label.position // LabelBlock.SIZE):
        new, start = {label.position: label for label in group}, number * LabelBlock.SIZE
        with write_cursor():
            _lock(labeller)
            removed = labeller.study.removed_items.filter(
                position__range=(start, start + LabelBlock.SIZE - 1)
            )
            _change(labeller, number, new, removed.values_list("position", flat=True))
            labeller.finished = None
            labeller.save(update_fields=["count", "version", "finished"])


def finish_labeller(labeller: Labeller) -> None:
    """It has said all that it will. Items that are left without a label count as unanswered."""
    with write_cursor():
        _lock(labeller)
        labeller.finished, labeller.version = timezone.now(), labeller.version + 1
        labeller.save(update_fields=["finished", "version"])


def conclude_labeller(labeller: Labeller, unlisted: Collection[int] = (), **about: Any) -> None:
    """Finish it, and note the items of which it is least sure and surest, so that no page need sort them all."""
    least: list[tuple[float, int]] = []
    most: list[tuple[float, int]] = []
    for block in stream_blocks(labeller):
        placed = enumerate(block.confidences, block.number * LabelBlock.SIZE)
        some = [(sure, at) for at, sure in placed if sure is not None and at not in unlisted]
        least, most = heapq.nsmallest(MOST_NOTED, least + some), heapq.nlargest(MOST_NOTED, most + some)
    note_about(labeller, least_sure=[at for _, at in least], surest=[at for _, at in most], **about)
    finish_labeller(labeller)


def note_about(labeller: Labeller, **about: Any) -> None:
    labeller.about |= about
    Labeller.objects.filter(pk=labeller.pk).update(about=labeller.about)


def start_over(labeller: Labeller, **about: Any) -> None:
    """Drop its labels, since those to come are another model's."""
    with write_cursor():
        _lock(labeller)
        labeller.blocks.all().delete()
        labeller.count, labeller.version, labeller.finished = 0, labeller.version + 1, None
        labeller.about |= about
        labeller.save(update_fields=["count", "version", "finished", "about"])


def delete_labellers(labellers: QuerySet[Labeller]) -> None:
    with write_cursor():
        ids = list(labellers.select_for_update().values_list("pk", flat=True))
        cancel_jobs(Job.objects.filter(pk__in=Labeller.objects.filter(pk__in=ids).values("job")))
        LabelBlock.objects.filter(labeller__in=ids).delete()
        Labeller.objects.filter(pk__in=ids).delete()


def erase_labels_of_items(study: Study, removal: Removal, **signal: Any) -> None:
    by_block = defaultdict(list)
    for position in removal.positions:
        by_block[position // LabelBlock.SIZE].append(position)
    for labeller in study.labellers.select_for_update(no_key=True).order_by("pk"):
        for number, positions in by_block.items():
            _change(labeller, number, {}, positions)
        labeller.save(update_fields=["count", "version"])


def _lock(labeller: Labeller) -> None:
    """A removal takes this lock too, so it either is seen by the writer or comes after it."""
    row = Labeller.objects.select_for_update(no_key=True).filter(pk=labeller.pk)
    counts = or_missing(row.values_list("count", "version").first(), f"“{labeller}” has been deleted.")
    labeller.count, labeller.version = counts


def _change(labeller: Labeller, number: int, new: dict[int, ItemLabel], gone: Iterable[int]) -> None:
    block = labeller.blocks.filter(number=number).first() or LabelBlock(labeller=labeller, number=number)
    old = {label.position: label for label in unpack(block)}
    labels = old | new
    for position in gone:
        labels.pop(position, None)
    if labels != old:
        pack(block, labels.values())
        block.save()
        labeller.count += len(labels) - len(old)
        labeller.version += 1
