"""What the record of an upload keeps of its texts: first rows, examples of the preparation, and the original file."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import partial
from typing import Any

from django.db import transaction

from studies.models import Job, Study, Upload
from studies.uploads.storage import discard_uploads, remove_files

QUOTES_WORDS = re.compile(r" was read as [\w-]+, which gives |” was taken as the name of its column")


def erase_from_uploads(study: Study, positions: Sequence[int]) -> None:
    """For the uploads that brought the items at these positions, or may have held their texts."""
    ordered = sorted(positions)
    for upload in study.uploads.filter(result__isnull=False, undone=None):
        first, result = upload.first_item, upload.result or {}
        unknown = first is None or result.get("texts_given") or result.get("repeated")
        start, stop = (bisect_left(ordered, (first or 0) + offset) for offset in (0, upload.new_items))
        if unknown or start < stop:
            erase_texts(upload)


def discard_waiting_files(study: Study) -> None:
    """A file that was never imported, such as one that was refused as a repeat, may hold any text."""
    discard_uploads(study.uploads.filter(result__isnull=True).exclude(job__state__in=Job.PENDING))


def erase_texts(upload: Upload) -> None:
    upload.preview = upload.preview and _without_examples(upload.preview) | {"rows": [], "sample": None}
    upload.result = _without_examples(upload.result or {})
    upload.save(update_fields=["preview", "result"])
    imports = Job.objects.filter(study=upload.study_id, task="import_items", arguments__upload=upload.pk)
    imports.filter(state=Job.State.DONE).update(result=upload.result)
    transaction.on_commit(partial(remove_files, upload))


def _without_examples(record: dict[str, Any]) -> dict[str, Any]:
    if "warnings" in record:
        record = record | {"warnings": [one for one in record["warnings"] if not QUOTES_WORDS.search(one)]}
    if "steps" not in record:
        return record
    return record | {"steps": [step | {"examples": []} for step in record["steps"]]}
