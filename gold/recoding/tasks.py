from typing import Any

from gold.recoding.queries import RecodingChoice, choose_answers
from studies.jobs.deferred import Deferred
from studies.models import Round


def _preview_recoding(round: Round, choice: dict[str, Any]) -> dict[str, Any]:
    return choose_answers(round, RecodingChoice.model_validate(choice)).effects.model_dump()


preview_recoding = Deferred("preview_recoding", _preview_recoding)
