"""The Celery tasks of releases and curation. Workers load this module, and so hear of deleted studies."""

from gold.releases import actions, building
from studies.retiring import study_deleted
from studies.tasks import job_task

build_release = job_task(building.build_release)
study_deleted.connect(actions.remove_files)
