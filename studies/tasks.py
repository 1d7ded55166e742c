"""Celery tasks. Each is named after its work, takes a job's id and delegates."""

from celery import Task, shared_task

from studies import retiring, units
from studies.erasure import actions as erasure
from studies.jobs import Work, run_job
from studies.uploads import items, judgments, previews, undoing


def job_task(work: Work) -> Task:
    """Register the work that `start_job` asks for by the function's name."""

    def task(job_id: int) -> None:
        try:
            run_job(job_id, work)
        finally:
            erasure.erase_after(job_id)

    return shared_task(name=work.__name__)(task)


preview_upload = job_task(previews.preview_upload)
import_items = job_task(items.import_items)
import_judgments = job_task(judgments.import_judgments)
undo_upload = job_task(undoing.undo_upload)
erase_study = job_task(retiring.erase_study)
erase_copies = job_task(erasure.erase_copies)
build_units = job_task(units.build_units)
