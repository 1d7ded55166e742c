"""What the pages of this folder leave to a job in a large study."""

from typing import Any

from studies.findings import Finder
from studies.models import Study
from studies.preparation.targets import suggest_targets
from studies.uploads.actions import find_upload
from studies.uploads.undoing import foresee_undo

TERMS_SHOWN = 15


@Finder
def find_targets(study: Study, round: str, column: str, target: str) -> dict[str, Any]:
    found = suggest_targets(study, round, column, target, TERMS_SHOWN).model_dump()
    # PostgreSQL would keep the keys of a job's result in an order of its own.
    return found | {"by_stance": list(found["by_stance"].items())}


@Finder
def find_undo_effects(study: Study, upload: int) -> dict[str, Any]:
    return foresee_undo(find_upload(study, upload)).model_dump()
