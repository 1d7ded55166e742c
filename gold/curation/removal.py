"""Decisions quote their items, and must not pass to a later item with the same id, so they go with them."""

from typing import Any

from gold.models import Curation, Decision
from studies.db.batches import batches
from studies.items.removal import Removal


def erase_decisions(removal: Removal, **signal: Any) -> None:
    rounds = [change.round for change in removal.rounds if change.units]
    for keys in batches(iter(removal.texts if rounds else ()), 500):
        Decision.objects.filter(round__in=rounds, item__in=keys).delete()
    Curation.objects.filter(round__in=rounds).update(disputes=None, outdated=[], stamp="")
