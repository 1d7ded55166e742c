from typing import Any

from studies.jobs.deferred import Deferred
from studies.models import Study
from studies.removal.undoing import foresee_undo
from studies.uploads.actions import find_upload


def _find_undo_effects(study: Study, upload: int) -> dict[str, Any]:
    return foresee_undo(find_upload(study, upload)).model_dump()


find_undo_effects = Deferred("find_undo_effects", _find_undo_effects)
