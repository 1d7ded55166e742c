"""What the pages of this folder leave to a job in a large study."""

from typing import Any

from studies.jobs.deferred import Finder
from studies.models import Study
from studies.uploads.actions import find_upload
from studies.uploads.undoing import foresee_undo


@Finder
def find_undo_effects(study: Study, upload: int) -> dict[str, Any]:
    return foresee_undo(find_upload(study, upload)).model_dump()
