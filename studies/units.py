"""Building a round's units and their places."""

from random import Random
from typing import Any

from django.db import transaction

from studies.importing import BATCH, batches
from studies.jobs import Progress
from studies.models import Job, Quota, Round, Unit
from studies.pools import places_by_pool
from studies.selection import reply_parents, select_items, thread_above


def build_units(job: Job, progress: Progress) -> dict[str, Any]:
    """Write the units for the job's range of items. The plan is seeded, so a second run carries on the first."""
    round = Round.objects.select_related("study").get(pk=job.round_id or 0)
    first, start, stop = (job.arguments[name] for name in ("first_unit", "start", "stop"))
    rng = Random(f"{round.seed}|{start}")
    plan = round.kind.plan(round.spec.settings, select_items(round, start, stop), rng)
    parents = reply_parents(round.study) if round.kind.shows_thread else {}
    places = places_by_pool(round.spec)
    units = (
        Unit(round=round, position=position, items=keys, thread=thread_above(keys[0], parents))
        for position, keys in enumerate(plan, first)
        if position >= round.unit_count
    )
    this_round = Round.objects.filter(pk=round.pk)
    for batch in batches(units, BATCH // len(places)):
        with transaction.atomic():
            Unit.objects.bulk_create(batch)
            Quota.objects.bulk_create(
                Quota(unit=unit, round=round, position=unit.position, pool=pool, places=count)
                for unit in batch
                for pool, count in places.items()
            )
            this_round.update(unit_count=batch[-1].position + 1)
        progress((batch[-1].position - first) / len(plan))
    this_round.filter(items_seen=stop).update(building=False)
    return {"units": len(plan)}
