"""The work that jobs do, by the names in their rows. Each app's `tasks` module adds its own."""

from studies import actions
from studies.erasure import actions as erasure
from studies.jobs.registry import job_task
from studies.preparation import tasks as preparation
from studies.rounds import units
from studies.uploads import previews, undoing
from studies.uploads import tasks as uploads
from studies.uploads.items import importing
from studies.uploads.judgments import importing as judgments

preview_upload = job_task(previews.preview_upload)
import_items = job_task(importing.import_items)
import_judgments = job_task(judgments.import_judgments)
undo_upload = job_task(undoing.undo_upload)
erase_study = job_task(actions.erase_study)
erase_copies = job_task(erasure.erase_copies)
find_targets = job_task(preparation.find_targets.work)
find_undo_effects = job_task(uploads.find_undo_effects.work)
build_units = job_task(units.build_units)
