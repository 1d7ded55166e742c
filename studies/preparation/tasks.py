from typing import Any

from studies.jobs.deferred import Deferred
from studies.models import Study
from studies.preparation.targets import suggest_targets

TERMS_SHOWN = 15


def _find_targets(study: Study, round: str, column: str, target: str) -> dict[str, Any]:
    found = suggest_targets(study, round, column, target, TERMS_SHOWN).model_dump()
    # PostgreSQL would keep the keys of a job's result in an order of its own.
    return found | {"by_stance": list(found["by_stance"].items())}


find_targets = Deferred("find_targets", _find_targets)
