"""The job that follows every erasure of rows, and finds the copies."""

from typing import Any

from django.dispatch import Signal

from studies.jobs import Progress, start_job
from studies.models import Job, Study

TASK = "erase_copies"

erasing = Signal()
"""Sent by a worker with the `study`, for apps that keep copies of its answers or texts.

A receiver compares what it holds with `study.withdrawals` and the removed items, so it may be called any number
of times, and after a restore.
"""


def request_erasure(study: Study) -> Job:
    """Call this in the transaction that erases the rows, so that a crash cannot come between the two."""
    return start_job(TASK, study)


def erase_copies(job: Job, progress: Progress) -> dict[str, Any]:
    erasing.send(Study, study=job.study)
    return {}
