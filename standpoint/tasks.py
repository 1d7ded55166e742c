"""The Celery task. Workers load this module, and so carry erasures into the archives that restores have left."""

from typing import Any

from django.dispatch import receiver

from standpoint.backups.earlier_states import erase_in_archives
from standpoint.celery import app
from standpoint.transfer import tasks as transfer  # noqa: F401
from standpoint.worker.places import places
from studies.erasure.actions import one_erasure_at_a_time
from studies.signals import erasing, study_deleted

erasing.connect(erase_in_archives)


@app.task(name="run_job")
def run_job(job_id: int, queue: str) -> None:
    places.run(job_id, queue)


@receiver(study_deleted)
def finish_erasures(asked: bool, **signal: Any) -> None:
    """Deleting a study cancels its jobs, an erasure that was waiting among them."""
    if asked:
        with one_erasure_at_a_time():
            erase_in_archives()
