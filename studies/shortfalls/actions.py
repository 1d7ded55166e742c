"""Doing without judgments that nobody can give, and asking for them after all."""

from collections import defaultdict

from django.db.models import F

from studies.access import require_active
from studies.assignment.budgets import is_adaptive
from studies.assignment.places import AT_ONCE, admit_all_surplus
from studies.db.batches import batches
from studies.errors import Conflict
from studies.models import Quota, Round
from studies.shortfalls.queries import idle_pools, name_group, unfillable


def waive_places(round: Round, group: str | None = None) -> int:
    """Drop the places that the round is short of, in one quota group or in all. Returns how many."""
    require_active(round.study)
    if is_adaptive(round.spec):
        raise Conflict("An adaptive round sets its own places. Close it to do without the rest.")
    by_gap = defaultdict(list)
    for short, pools in idle_pools(round).items():
        for pool in pools if group in (None, short) else ():
            for quota, _, gap in unfillable(round, pool):
                by_gap[gap].append(quota)
    if not by_gap:
        who = name_group(round, group or "")
        raise Conflict(f"{who} is not short of any judgments now, or somebody is working on them.")
    # A place that somebody has claimed meanwhile stays.
    return sum(
        gap
        * Quota.objects.filter(pk__in=some, places__gte=F("taken") + gap).update(
            places=F("places") - gap, waived=F("waived") + gap
        )
        for gap, quotas in by_gap.items()
        for some in batches(quotas, AT_ONCE)
    )


def restore_places(round: Round) -> None:
    """Ask again for all that was waived."""
    require_active(round.study)
    if not round.under_way:
        raise Conflict(f"A round that is {round.state} asks for no judgments. Open it first.")
    waived = round.quotas.filter(waived__gt=0)
    for some in batches(list(waived.values_list("pk", flat=True)), AT_ONCE):
        waived.filter(pk__in=some).update(places=F("places") + F("waived"), waived=0)
    admit_all_surplus(round)
