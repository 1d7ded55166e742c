"""Whether a round's answers are a random sample, of which items, and with what chances."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise

from studies.errors import Conflict
from studies.jobs import Progress
from studies.models import Round
from studies.samples.drawing import sample_of
from studies.samples.queries import design_in_words
from studies.samples.strata import corpus_of

MOST_BATCHES = 250
ADVICE = "Add a round that draws a random sample."


@dataclass(frozen=True)
class SamplingDesign:
    members: bytearray
    """For each position, the item's stratum from 1, or 0 if the round does not stand for it."""
    later: list[bool]
    """For each stratum, whether its items joined the round after it had opened."""
    words: str
    drawn: Collection[int] = ()
    """The positions of a drawn sample."""


def why_not_random(round: Round) -> str:
    """Empty if the items that people have labelled so far are a random sample, by a design that is on record."""
    spec = round.spec
    if spec.sample:
        return ""
    if round.imported:
        return "These judgments came from a file, so it is not on record how their items were chosen."
    if spec.active_learning:
        return "Active learning chose which items people labelled, so they are no random sample."
    if any(arm.items for arm in spec.conditions):
        return "The round's conditions have items of their own, so those labelled are no random sample."
    if not round.shuffled:
        return "The round does not shuffle its items for everyone, so those labelled so far are no random sample."
    if not _batches(round):
        return "It is not on record when the round took in which items, so their chances are unknown."
    return ""


def design_of(round: Round, labelled: Collection[int], declared: bool, progress: Progress) -> SamplingDesign:
    """`labelled` has the positions of the items with answers. Refuses if they cannot stand for the others."""
    if round.spec.sample and (sample := sample_of(round)):
        return SamplingDesign(
            sample.stratum_by_position(round.items_seen),
            [stratum["later"] for stratum in sample.strata],
            design_in_words(round.spec.sample, sample.model),
            set(round.sampled_items.values_list("position", flat=True)),
        )
    members = corpus_of(round, 0, round.study.item_count if round.imported else round.items_seen, progress)
    if sum(members[position] for position in labelled if position < len(members)) == members.count(1):
        return SamplingDesign(members, [False], "which is all of them")
    if round.imported and declared:
        return SamplingDesign(members, [False], "which the researchers declared to be a simple random sample")
    if reason := why_not_random(round):
        raise Conflict(f"{reason} {ADVICE}")
    ranges = _batches(round)
    for number, (start, stop) in enumerate(ranges, 1):
        members[start:stop] = members[start:stop].replace(b"\1", bytes([number]))
    return SamplingDesign(members, [start > 0 for start, _ in ranges], "which came to them in a random order")


def _batches(round: Round) -> list[tuple[int, int]]:
    """The ranges of items that it took in together. Each was shuffled by itself, and so is a stratum."""
    built = round.jobs.filter(task="build_units").values_list("arguments", flat=True)
    ranges = sorted({(one["start"], one["stop"]) for one in built})
    ends = [(0, 0), *ranges, (round.items_seen, 0)]
    whole = all(stop == start for (_, stop), (start, _) in pairwise(ends))
    return ranges if whole and len(ranges) <= MOST_BATCHES else []
