"""Seeded samples by strata."""

from collections.abc import Hashable, Sequence
from random import Random

from studies.preparation.plan import Sample
from studies.tables import grouped


def draw_sample(strata: Sequence[Hashable], sample: Sample) -> list[int]:
    """The places of the chosen rows, in order, given each row's stratum."""
    rng, groups = Random(sample.seed), list(grouped(strata, range(len(strata))).values())
    # Where the size cannot be shared out evenly, chance decides which strata get one more.
    rng.shuffle(groups)
    allocate = _equal if sample.allocation == "equal" else _proportional
    counts = allocate([len(group) for group in groups], min(sample.size, len(strata)))
    return sorted(
        place for group, count in zip(groups, counts, strict=True) for place in rng.sample(group, count)
    )


def _proportional(sizes: list[int], wanted: int) -> list[int]:
    """By largest remainders."""
    total = sum(sizes)
    counts = [size * wanted // total for size in sizes]
    by_remainder = sorted(range(len(sizes)), key=lambda index: -(sizes[index] * wanted % total))
    for index in by_remainder[: wanted - sum(counts)]:
        counts[index] += 1
    return counts


def _equal(sizes: list[int], wanted: int) -> list[int]:
    """What a small stratum cannot give is shared among the larger ones."""
    counts = [0] * len(sizes)
    for done, index in enumerate(sorted(range(len(sizes)), key=sizes.__getitem__)):
        counts[index] = min(sizes[index], wanted // (len(sizes) - done))
        wanted -= counts[index]
    return counts
