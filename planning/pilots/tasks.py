"""The jobs that copy a round, compare two, and forecast reliability."""

from typing import Any

from django.db import transaction

from planning.options import CopyOptions
from planning.pilots.comparing import ComparedRounds, compare
from planning.pilots.copying import document_of_copy
from planning.pilots.forecast import measure_pilot
from studies.builder.actions import study_document, update_study
from studies.jobs import Progress, round_of
from studies.models import Job, Study


def copy_round(job: Job, progress: Progress) -> dict[str, Any]:
    round, options = round_of(job), CopyOptions.model_validate(job.arguments)
    copy = document_of_copy(round, options)
    with transaction.atomic():
        study = Study.objects.select_for_update(no_key=True).get(pk=round.study_id)
        document = study_document(study)
        made = any(
            one["slug"] == options.slug and one["copy_of"] == copy["copy_of"] for one in document["rounds"]
        )
        if not (made and job.attempts > 1):
            update_study(study, document | {"rounds": [*document["rounds"], copy]})
    return {"round": options.slug}


def compare_rounds(job: Job, progress: Progress) -> ComparedRounds:
    return compare(round_of(job), job.arguments["other"], job.arguments["seed"], progress)


def write_forecast(job: Job, progress: Progress) -> dict[str, Any]:
    return measure_pilot(round_of(job), job.arguments["seed"], progress)
