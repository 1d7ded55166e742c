"""The jobs of releases and curation. Workers load this module, and so hear of what is erased."""

from gold.curation import queue
from gold.releases import actions
from gold.releases.amending import release
from gold.releases.building import release as building
from studies.jobs.registry import job_task
from studies.signals import erasing, study_deleted

build_release = job_task(building.build_release)
find_disputes = job_task(queue.find_disputes)
ask_on_ties = job_task(queue.ask_on_ties)
erasing.connect(release.amend_releases)
study_deleted.connect(actions.remove_files)
