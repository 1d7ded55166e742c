"""Erasing from what uploads leave on record: removed items' texts, annotators' real names, and waiting files."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import partial
from typing import Any

from django.db import transaction

from studies.jobs import cancel_jobs
from studies.models import Job, Study, Upload
from studies.uploads.storage import discard_uploads, remove_files

QUOTES_WORDS = re.compile(r" was read as [\w-]+, which gives |” was taken as the name of its column")
SHORTEST_NAME = 3
"""Shorter names, such as A or 12, identify nobody, and would be found in every sentence."""
UPLOAD_TASKS = ("preview_upload", "import_judgments")
WORDED = (
    "columns",
    "mapping",
    "header",
    "rows",
    "warnings",
    "problem",
    "name",
    "reading",
    "annotator",
    "skip_annotators",
    "sheets",
)
"""The keys under which uploads and their jobs quote a file. The others hold slugs and codes, which must stay."""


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


def replace_name(study: Study, name: str, pseudonym: str) -> None:
    for entry in study.audit_entries.filter(details__has_key="participant"):
        if entry.details["participant"] == name:
            entry.details["participant"] = pseudonym
            entry.save(update_fields=["details"])
    if len(name) < SHORTEST_NAME or name.isdecimal():
        return
    reword = partial(_replaced, re.compile(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", re.I), pseudonym)
    for upload in study.uploads.all():
        fields = ("files", "choices", "preview", "result")
        Upload.objects.filter(pk=upload.pk).update(**{one: reword(getattr(upload, one)) for one in fields})
    for job in study.jobs.filter(task__in=UPLOAD_TASKS):
        cleaned = {"arguments": reword(job.arguments), "error": reword(job.error, quotes=True)}
        Job.objects.filter(pk=job.pk).update(
            **cleaned, **({"result": reword(job.result)} if job.result else {})
        )


def discard_waiting_judgments(study: Study) -> None:
    """Any such file may hold the person, under an id that only reading it would show."""
    importing = {"job__state": Job.State.RUNNING, "job__task": "import_judgments"}
    waiting = study.uploads.filter(result__isnull=True).exclude(**importing)
    ids = [upload.pk for upload in waiting if (upload.preview or upload.choices).get("content") != "items"]
    cancel_jobs(study.jobs.filter(task__in=UPLOAD_TASKS, arguments__upload__in=ids))
    discard_uploads(waiting.filter(pk__in=ids))


def _replaced(name: re.Pattern[str], pseudonym: str, value: Any, *, quotes: bool = False) -> Any:
    if isinstance(value, dict):
        return {
            key: _replaced(name, pseudonym, part, quotes=quotes or key in WORDED)
            for key, part in value.items()
        }
    if isinstance(value, list):
        return [_replaced(name, pseudonym, part, quotes=quotes) for part in value]
    return name.sub(pseudonym, value) if quotes and isinstance(value, str) else value
