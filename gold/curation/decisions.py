"""Curators' decisions."""

from django.db.models import Exists, OuterRef, QuerySet

from gold.models import Decision
from studies.models import Round


def standing_decisions(round: Round) -> QuerySet[Decision]:
    """Each item's last decision, unless that reopened it."""
    later = Decision.objects.filter(round=round, item=OuterRef("item"), revision__gt=OuterRef("revision"))
    return round.decisions.filter(~Exists(later)).exclude(action=Decision.Action.REOPEN)
