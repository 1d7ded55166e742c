"""The job that builds a release."""

import shutil
from typing import Any

from gold.models import Release, releases_folder
from gold.releases.amending.release import amend_release, remove_leftovers
from gold.releases.building.release import build_in
from gold.releases.folders import locked
from studies.jobs import Progress
from studies.models import Job


def build_release(job: Job, progress: Progress) -> dict[str, Any]:
    with locked(job.study_id, "building"):
        release = Release.objects.filter(job=job.pk).first()
        if release is None:
            remove_leftovers(job.study)
            folder = releases_folder(job.study_id) / f"building-{job.pk}-{job.attempts}"
            folder.mkdir()
            try:
                release = build_in(folder, job, progress)
            finally:
                shutil.rmtree(folder, ignore_errors=True)
    # Someone may have withdrawn since their answers were read.
    amend_release(release)
    return {"number": release.number, "checksum": release.checksum, "warnings": release.manifest["warnings"]}
