"""Drawing a round's sample, and drawing more.

The strata never change, and each draw takes items at random from what is left of them. So all draws together are
one stratified random sample.
"""

import math
import zlib
from array import array
from collections import Counter
from random import Random
from typing import Any

from django.db import transaction
from django.utils import timezone

from studies.errors import Conflict, Refusal
from studies.items.selection import further_column
from studies.jobs import Progress
from studies.models import DrawnSample, Round, SampledItem, Study
from studies.samples.allocation import allocate
from studies.samples.strata import MOST_STRATA, Stratum, corpus_of, model_for, stratify
from studies.schema.sampling import MOST_DRAWN, Sampling

FEWEST_OF_LATER = 5
MOST_DRAWS = 250 - MOST_STRATA
"""Each may add a stratum, whose number must fit into a byte."""


def sample_of(round: Round) -> DrawnSample | None:
    return DrawnSample.objects.filter(round=round).first()


def check_sampling(round: Round) -> None:
    if plan := round.spec.sample:
        if plan.by_column:
            further_column(round.study, plan.column, "sample.column", "The sample")
        if plan.by_model:
            model_for(round, plan)


def next_draw(round: Round) -> int:
    """Its number."""
    sample = sample_of(round)
    if sample and len(sample.draws) >= MOST_DRAWS:
        raise Conflict(f"A sample is drawn in {MOST_DRAWS} steps at most. Add a new round instead.")
    return len(sample.draws) if sample else 0


def draw_sample(round: Round, plan: Sampling, number: int, more: int, stop: int, progress: Progress) -> None:
    """Make this draw, unless it is on record: the first, or `more` items, or else a part of those new up to `stop`."""
    sample = sample_of(round)
    if sample and number < len(sample.draws):
        return
    if sample is None:
        members = corpus_of(round, 0, stop, progress)
        strata, model = stratify(round, plan, members, progress)
        sample, more = DrawnSample(round=round, strata=strata, model=model, draws=[]), plan.size
    else:
        members = sample.stratum_by_position(stop)
    shares = [stratum["share"] for stratum in sample.strata]
    if of_later := not more:
        more = _add_later(sample, members, corpus_of(round, len(members), stop, progress))
    left = _undrawn(round, members, len(sample.strata))
    if of_later:
        counts = [0] * len(shares) + [min(more, len(one)) for one in left[len(shares) :]]
    else:
        counts = allocate(more, shares, sample.drawn, list(map(len, left)))
    rng = Random(f"{round.seed}|sample|{number}")
    positions = [at for some, count in zip(left, counts, strict=True) for at in rng.sample(some, count)]
    sample.members = zlib.compress(members)
    sample.draws.append({"time": timezone.now().isoformat(), "counts": counts})
    with transaction.atomic():
        sample.save()
        rows = (SampledItem(round=round, position=position, draw=number) for position in sorted(positions))
        SampledItem.objects.bulk_create(rows, 2000)


def require_room(round: Round, more: int) -> None:
    sample = sample_of(round)
    if sample is None:
        raise Conflict("This round has drawn no sample. Give a draft one in the builder, and open it.")
    if not 0 < more <= MOST_DRAWN:
        raise Refusal(f"Draw 1 to {MOST_DRAWN:,} items at a time.")
    if sum(sample.drawn) >= sum(stratum["size"] for stratum in sample.strata):
        raise Conflict("Every item has been drawn already.")


def erase_names_of_strata(study: Study, **signal: Any) -> None:
    """A column's value goes with the last item that had it."""
    for sample in DrawnSample.objects.filter(round__study=study, model="").select_for_update(of=["self"]):
        if len(sample.strata) > 1 or sample.round.document["sample"]["column"]:
            members = sample.stratum_by_position(study.item_count)
            removed = study.removed_items.filter(position__lt=len(members)).values_list("position", flat=True)
            gone = Counter(map(members.__getitem__, removed.iterator()))
            for number, stratum in enumerate(sample.strata, 1):
                if gone[number] == stratum["size"]:
                    stratum["name"] = "(removed)"
            sample.save(update_fields=["strata"])


def _add_later(sample: DrawnSample, members: bytearray, new: bytearray) -> int:
    """The new items become a stratum. Returns how many it gives, at the rate of the sample so far."""
    size, before = new.count(1), max(sum(stratum["size"] for stratum in sample.strata), 1)
    wanted = min(max(math.ceil(size * sum(sample.drawn) / before), FEWEST_OF_LATER), MOST_DRAWN)
    if size:
        share = size * (sum(stratum["share"] for stratum in sample.strata) or 1) / before
        name = f"taken in on {timezone.localdate()}"
        sample.strata.append(Stratum(name=name, size=size, share=share, later=True))
    members += new[len(members) :].replace(b"\1", bytes([len(sample.strata)]))
    return wanted


def _undrawn(round: Round, members: bytearray, strata: int) -> "list[array[int]]":
    """By stratum, the positions of the items that can still be drawn."""
    free, left = members.copy(), [array("I") for _ in range(strata + 1)]
    for taken in (round.sampled_items.all(), round.study.removed_items):
        for position in taken.filter(position__lt=len(free)).values_list("position", flat=True).iterator():
            free[position] = 0
    for position, stratum in enumerate(free):
        left[stratum].append(position)
    return left[1:]
