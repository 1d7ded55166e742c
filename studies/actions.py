"""Archiving a study, and deleting it."""

import time
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import CASCADE, ForeignObjectRel, QuerySet
from django.utils import timezone

from studies.codes import new_code
from studies.db.compacting import compact_database
from studies.erasure.actions import TASK as ERASE_COPIES
from studies.errors import Refusal
from studies.jobs import Progress, cancel_jobs, start_job
from studies.models import Job, Round, Study
from studies.rounds.actions import close_round
from studies.signals import archiving, before_archiving, deleting, study_deleted
from studies.uploads.storage import discard_uploads

BATCH = 500
RETRY_AFTER = timedelta(minutes=10)


def archive_study(study: Study) -> None:
    """Close its rounds and set it aside. Its data can still be read, analysed and released."""
    before_archiving.send(Study, study=study)
    _archive(study)


def _archive(study: Study) -> None:
    with transaction.atomic():
        archiving.send(Study, study=study)
        study.archived = study.archived or timezone.now()
        study.save(update_fields=["archived"])
        for round in study.rounds.filter(state__in=Round.UNDER_WAY):
            close_round(round)


def unarchive_study(study: Study) -> None:
    """Take it out of the archive. Its rounds stay closed until they are opened."""
    study.archived = None
    study.save(update_fields=["archived"])


def delete_study(study: Study, confirmation: str) -> None:
    """Put the study out of everyone's reach at once, and leave erasing its rows to a job."""
    if confirmation.strip() != study.slug:
        raise Refusal(f"To delete this study for good, confirm with its slug, “{study.slug}”.")
    before_archiving.send(Study, study=study)
    with transaction.atomic():
        _archive(study)
        deleting.send(Study, study=study)
        for round in study.rounds.all():
            study.rounds.filter(pk=round.pk).update(join_code=new_code())
        study.images.all().delete()
        cancel_jobs(study.jobs.all())
        Study.objects.filter(pk=study.pk).update(state=Study.State.DELETED, slug=new_code())
        start_job("erase_study", study, asked=True)


def erase_study(job: Job, progress: Progress) -> dict[str, Any]:
    """The job's own row goes last, with the study's, so that a crash before then leaves it to run again."""
    others = job.study.jobs.exclude(pk=job.pk)
    # A job that is still stopping could write files after they were removed.
    while cancel_jobs(others):
        time.sleep(0.5)
    discard_uploads(job.study.uploads.all())
    # Dry runs and failed imports end here too. They are no reason to hold up every writer.
    asked = job.arguments.get("asked", False)
    study_deleted.send(Study, study=job.study, asked=asked)
    _erase(Study.objects.filter(pk=job.study_id), spared=job)
    if asked:
        compact_database()
    return {}


def retry_erasures() -> None:
    """The data must not stay, and nobody may be left to see such a job fail."""
    Job.objects.filter(
        state=Job.State.FAILED,
        task__in=["erase_study", ERASE_COPIES],
        finished__lt=timezone.now() - RETRY_AFTER,
    ).update(
        state=Job.State.QUEUED,
        sent=None,
        heartbeat=timezone.now(),
        attempts=0,
        error="",
        crashed=False,
        cancelled=False,
        finished=None,
    )


def _erase(rows: QuerySet[Any], spared: Job) -> None:
    """Delete from the leaves up in short transactions. Django's own cascade would load every row at once."""
    model = rows.model
    if model is Job:
        rows = rows.exclude(pk=spared.pk)
    dependants = [
        field
        for field in model._meta.get_fields(include_hidden=True)
        if isinstance(field, ForeignObjectRel) and field.on_delete is CASCADE
    ]
    while ids := list(rows.order_by().values_list("pk", flat=True)[:BATCH]):
        for relation in dependants:
            _erase(relation.field.model._base_manager.filter(**{f"{relation.field.name}__in": ids}), spared)
        model._base_manager.filter(pk__in=ids).delete()
