"""Writing items into a study, so that all of them appear at once or none."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import repeat
from typing import Any

from studies.db.batches import batches
from studies.db.bulk import insert_rows
from studies.db.cursor import Cursor, write_cursor
from studies.errors import Conflict
from studies.jobs import Abandoned, Progress
from studies.models import Item, Job, Study

Columns = Mapping[str, Sequence[str]]


def require_no_import(study: Study) -> None:
    if study.jobs.filter(task__in=["import_items", "import_images"], state__in=Job.PENDING).exists():
        raise Conflict("Items are still being imported. Try again when that job is done.")


def lock_study(study: Study) -> None:
    """Inside a transaction: keep imports and other removals waiting, and read the counts as they stand."""
    locked = Study.objects.select_for_update(no_key=True)
    study.refresh_from_db(fields=["item_count", "removed_count", "item_columns"], from_queryset=locked)


@contextmanager
def changing_items(study: Study, job: Job) -> Iterator[Cursor]:
    """A transaction in which the study is locked and the job is still this worker's."""
    with write_cursor() as cursor:
        lock_study(study)
        require_attempt(job)
        yield cursor


def item_rows(study: Study, keys: Iterable[str], *fields: str) -> Iterator[Any]:
    """These fields of the study's items with these ids."""
    for some in batches(keys, 500):
        yield from study.items_with(some).values_list(*fields)


def known_texts(study: Study, keys: Sequence[str]) -> dict[str, str]:
    """The texts of those of these ids that the study has. That of an id alone is empty."""
    return dict(item_rows(study, keys, "key", "text")) if study.item_count else {}


def write_items(job: Job, fields: Columns, further: Columns, progress: Progress) -> None:
    """Write beyond the study's count, where nobody looks, in transactions so short that answers are not held up."""
    start, count = job.study.item_count, len(fields["key"])
    with write_cursor():
        require_attempt(job)
        Item.objects.filter(study=job.study, position__gte=start).delete()
    others = (json.dumps(dict(zip(further, row, strict=True))) for row in zip(*further.values(), strict=True))
    rows = zip(
        range(start, start + count), others if further else repeat("{}"), *fields.values(), strict=False
    )
    for batch in batches(rows):
        with write_cursor() as cursor:
            require_attempt(job)
            insert_rows(cursor, Item, ["position", "columns", *fields], batch, study=job.study_id)
        progress((batch[-1][0] - start) / count)


def reveal_items(study: Study, fields: Columns, further: Columns) -> None:
    """Move the study's count over what `write_items` wrote."""
    if fields["key"]:
        study.item_count += len(fields["key"])
        study.item_columns = list(dict.fromkeys([*study.item_columns, *further]))
        study.save(update_fields=["item_count", "item_columns"])


def require_attempt(job: Job) -> None:
    """Inside a transaction: hold the job's row, or stop if the job was cancelled or given to another worker."""
    mine = Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, attempts=job.attempts)
    if not mine.filter(cancelled=False).update(attempts=job.attempts):
        raise Abandoned
