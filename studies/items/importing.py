"""Writing items into a study, so that all of them appear at once or none."""

import json
from collections.abc import Mapping, Sequence
from itertools import repeat

from studies.db.batches import batches
from studies.db.bulk import insert_rows
from studies.db.cursor import write_cursor
from studies.errors import Conflict
from studies.jobs import Abandoned, Progress
from studies.models import Item, Job, Study

Columns = Mapping[str, Sequence[str]]


def require_no_import(study: Study) -> None:
    if study.jobs.filter(task="import_items", state__in=Job.PENDING).exists():
        raise Conflict("Items are still being imported. Try again when that job is done.")


def lock_study(study: Study) -> None:
    """Inside a transaction: keep imports and other removals waiting, and read the counts as they stand."""
    locked = Study.objects.select_for_update(no_key=True)
    study.refresh_from_db(fields=["item_count", "removed_count", "item_columns"], from_queryset=locked)


def known_texts(study: Study, keys: Sequence[str]) -> dict[str, str]:
    """The texts of those of these ids that the study has. That of an id alone is empty."""
    return {
        key: text
        for some in batches(iter(keys if study.item_count else ()), 500)
        for key, text in study.items_with(some).values_list("key", "text")
    }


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
