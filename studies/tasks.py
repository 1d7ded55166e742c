"""The work that jobs do, by the names in their rows. Each app's `tasks` module adds its own."""

from typing import Any

from studies import retiring, units
from studies.erasure import actions as erasure
from studies.jobs import Progress, Work
from studies.models import Job
from studies.pages import findings
from studies.uploads import items, judgments, previews, undoing

WORK: dict[str, Work] = {}


def job_task(work: Work) -> Work:
    """Register the work that `start_job` asks for by the function's name."""
    WORK[work.__name__] = work
    return work


def do_work(job: Job, progress: Progress) -> dict[str, Any]:
    return WORK[job.task](job, progress)


preview_upload = job_task(previews.preview_upload)
import_items = job_task(items.import_items)
import_judgments = job_task(judgments.import_judgments)
undo_upload = job_task(undoing.undo_upload)
erase_study = job_task(retiring.erase_study)
erase_copies = job_task(erasure.erase_copies)
find_targets = job_task(findings.find_targets.work)
find_undo_effects = job_task(findings.find_undo_effects.work)
build_units = job_task(units.build_units)
