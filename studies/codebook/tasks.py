from typing import Any

from studies.codebook.effects import foresee_change
from studies.codebook.plans import CodebookChange
from studies.jobs.deferred import Deferred
from studies.models import Round


def _preview_change(round: Round, change: dict[str, Any]) -> dict[str, Any]:
    return foresee_change(round, CodebookChange.model_validate(change)).model_dump()


preview_change = Deferred("preview_codebook_change", _preview_change)
