"""Predictions that were made elsewhere. Their file waits in the data folder until a job has read it."""

import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.db import transaction

from agreement.labellers.actions import add_labeller, conclude_labeller, write_labels
from agreement.labellers.options import PredictionOptions
from agreement.labellers.queries import labelled_variable
from agreement.models import Labeller
from studies.access import require_active
from studies.codes import new_code
from studies.errors import Conflict
from studies.jobs import Progress, round_of, start_job
from studies.jobs.deferred import LANE
from studies.models import Job, Round, Study
from studies.tables import limits

TASK = "import_predictions"
ARRIVING_SECONDS = 600
"""A file is there a little before its job."""


def upload_predictions(round: Round, name: str, file: IO[bytes], options: PredictionOptions) -> Job:
    study = round.study
    require_active(study)
    labelled_variable(round, options.question)
    if not study.item_total:
        raise Conflict(
            "The study has no items yet. Upload them first, with the ids that the predictions have."
        )
    limits.check_bytes(name, file.seek(0, 2))
    file.seek(0)
    path = _folder() / f"{study.pk}-{new_code()}"
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as copy:
        shutil.copyfileobj(file, copy)
    # A refusal quotes the file, so the job is in a lane whose results an erasure takes.
    return start_job(
        TASK, study, round, lane=f"{TASK}/{LANE}", file=path.name, name=name, options=options.model_dump()
    )


def import_predictions(job: Job, progress: Progress) -> dict[str, Any]:
    from agreement.labellers.predictions import PredictionFile

    round, options = round_of(job), PredictionOptions.model_validate(job.arguments["options"])
    file = PredictionFile(round, job.arguments["name"], options)
    file.read(_folder() / job.arguments["file"], lambda done: progress(0.8 * done))
    with transaction.atomic():
        labellers = [_labeller(job, round, *key, options.add) for key in file.models]
    for labeller, column in zip(labellers, file.models.values(), strict=True):
        write_labels(labeller, column.labels(confident=file.confident))
        conclude_labeller(labeller, warnings=file.warnings)
    return {"labellers": [one.summary for one in labellers], "warnings": file.warnings}


def remove_prediction_file(job: Job, **signal: Any) -> None:
    """It may hold texts, so it goes as soon as its job has ended."""
    if job.task == TASK and (ended := Job.objects.filter(pk=job.pk).exclude(finished=None).first()):
        path = _folder() / ended.arguments["file"]
        transaction.on_commit(lambda: path.unlink(missing_ok=True))


def remove_prediction_files(study: Study, **signal: Any) -> None:
    for path in _folder().glob(f"{study.pk}-*"):
        path.unlink(missing_ok=True)


def clear_prediction_files() -> None:
    """Those whose job was cancelled before it began, or never came."""
    for path in _folder().glob("*"):
        with suppress(FileNotFoundError):
            waiting = Job.objects.filter(task=TASK, state__in=Job.PENDING, arguments__file=path.name)
            if path.stat().st_mtime < time.time() - ARRIVING_SECONDS and not waiting.exists():
                path.unlink()


def _folder() -> Path:
    return settings.DATA_DIR / "predictions"


def _labeller(job: Job, round: Round, name: str, question: str, add: bool) -> Labeller:
    labeller = round.study.labellers.filter(round=round.slug, question=question, name=name).first()
    if labeller is None or labeller.source != Labeller.Source.UPLOADED:
        labeller = add_labeller(round, question, name, Labeller.Source.UPLOADED)
    elif not add and labeller.job_id != job.pk:
        raise Conflict(
            f"“{name}” has labelled this question already. Choose another name, or ask to add to its labels."
        )
    labeller.job = job
    labeller.save(update_fields=["job"])
    return labeller
