"""Importing items from a table, all or nothing."""

import shutil
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import IO, Any, TypeVar

from django.conf import settings
from django.db import transaction

from studies.codes import new_code
from studies.errors import Refusal
from studies.item_files import ItemFile
from studies.jobs import Progress, start_job
from studies.models import Item, Job, Study

CHECKED_AT_ONCE_BYTES = 25_000_000
"""A file up to this size is checked before its upload is answered. The job checks every file."""
BATCH = 2000

Element = TypeVar("Element")


def upload_items(study: Study, name: str, file: IO[bytes]) -> Job:
    path = _uploads() / new_code()
    with path.open("wb") as copy:
        shutil.copyfileobj(file, copy)
    try:
        if path.stat().st_size <= CHECKED_AT_ONCE_BYTES:
            _read_new_items(study, path, name)
    except Refusal:
        path.unlink()
        raise
    return start_job("import_items", study, upload=path.name, name=name)


def import_items(job: Job, progress: Progress) -> dict[str, Any]:
    path = _uploads() / job.arguments["upload"]
    if job.result is None:
        try:
            _store(job, _read_new_items(job.study, path, job.arguments["name"]), progress)
        except Refusal:
            path.unlink()
            raise
    path.unlink(missing_ok=True)
    return job.result or {}


def discard_uploads(study: Study) -> None:
    """Remove the files of imports that never ran to their end."""
    for job in study.jobs.filter(task="import_items"):
        (_uploads() / job.arguments["upload"]).unlink(missing_ok=True)


def batches(elements: Iterator[Element], size: int = BATCH) -> Iterator[list[Element]]:
    while batch := list(islice(elements, size)):
        yield batch


def _uploads() -> Path:
    folder = settings.DATA_DIR / "uploads"
    folder.mkdir(exist_ok=True)
    return folder


def _read_new_items(study: Study, path: Path, name: str) -> ItemFile:
    file = ItemFile.read(path, name, first_number=study.item_count + 1)
    file.check_against(_existing(study, file.ids), _existing(study, file.outside_parents()))
    return file


def _existing(study: Study, keys: Sequence[str]) -> set[str]:
    if not study.item_count:
        return set()
    items = study.items.order_by()
    return {
        key
        for some in batches(iter(keys), 500)
        for key in items.filter(key__in=some).values_list("key", flat=True)
    }


def _store(job: Job, file: ItemFile, progress: Progress) -> None:
    """Write in short transactions, so that answers are not held up, and make it all visible in the last."""
    study, start = job.study, job.study.item_count
    Item.objects.filter(study=study, position__gte=start).delete()
    items = (Item(study=study, position=start + index, **fields) for index, fields in enumerate(file.items()))
    for batch in batches(items):
        Item.objects.bulk_create(batch)
        progress((batch[-1].position - start) / len(file.ids))
    study.item_count += len(file.ids)
    study.item_columns = list(dict.fromkeys([*study.item_columns, *file.further_columns]))
    job.result = {"imported": len(file.ids), "total": study.item_count, "warnings": file.warnings}
    with transaction.atomic():
        study.save(update_fields=["item_count", "item_columns"])
        # Tells a second run of this job that nothing is left to do.
        job.save(update_fields=["result"])
