"""Texts that are nearly the same, by Levenshtein similarity."""

from collections.abc import Sequence

from studies.errors import Refusal


def group_near_duplicates(texts: Sequence[str], threshold: float = 0.85) -> list[int]:
    """A group number for each text, counted from 0 in the order of first appearance.

    Two texts are joined if 1 − edits / the longer one's length reaches the threshold, and so is whatever a chain
    of such pairs connects. Letter case counts. Every pair that is joined has been compared, but a pair can be
    missed: `benchmarks/near_duplicates.py` measures how rarely. The order of the texts does not matter.
    """
    from studies.preparation.near_duplicate_search import connect_similar

    if not 0 < threshold <= 1:
        raise Refusal(f"A similarity must be above 0 and at most 1, not {threshold}.")
    distinct = sorted(sorted(set(texts)), key=len)
    groups = connect_similar(distinct, threshold) if threshold < 1 and distinct else range(len(distinct))
    group_of = dict(zip(distinct, groups, strict=True))
    numbers: dict[int, int] = {}
    return [numbers.setdefault(group_of[text], len(numbers)) for text in texts]
