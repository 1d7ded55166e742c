"""What a study keeps of an imported annotator beside their rows: their real name in records, and waiting files."""

import re
from functools import partial
from typing import Any

from studies.jobs import cancel_jobs
from studies.models import Job, Study, Upload
from studies.uploads.storage import discard_uploads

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
