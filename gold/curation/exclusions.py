"""The items that curators have excluded from a round."""

from typing import Any

from gold.models import Decision
from studies.models import Round


def excluded_items(round: Round, **signal: Any) -> list[str]:
    standing = Decision.objects.standing(round).filter(action=Decision.Action.EXCLUDE)
    return list(standing.values_list("item", flat=True))
