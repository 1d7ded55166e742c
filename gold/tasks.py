"""The jobs of releases and curation. Workers load this module, and so hear of what is erased."""

from gold.curation import queue
from gold.releases import actions, amending, building
from studies.erasure.actions import erasing
from studies.retiring import study_deleted
from studies.tasks import job_task

build_release = job_task(building.build_release)
find_disputes = job_task(queue.find_disputes)
ask_on_ties = job_task(queue.ask_on_ties)
erasing.connect(amending.amend_releases)
study_deleted.connect(actions.remove_files)
