from typing import Any

from studies.jobs import Progress, Work
from studies.models import Job

WORK: dict[str, Work] = {}


def job_task(work: Work) -> Work:
    """Register the work that `start_job` asks for by the function's name."""
    WORK[work.__name__] = work
    return work


def do_work(job: Job, progress: Progress) -> dict[str, Any]:
    return WORK[job.task](job, progress)
