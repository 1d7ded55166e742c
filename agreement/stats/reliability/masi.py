"""The distance between sets (Passonneau 2006): 1 − Jaccard × (1 if equal, 2/3 if nested, 1/3 if overlapping)."""

from collections import defaultdict
from collections.abc import Sequence, Set
from itertools import combinations, count, pairwise
from typing import Any

import numpy as np

from agreement.stats.arrays import Array, crosstab, divide
from agreement.stats.inference.bootstrap import blocks
from agreement.stats.judgments import encode
from agreement.stats.reliability.distances import Distance

SMALL = 6
"""A set of up to this many members has few enough subsets to list."""


def masi(sets: Sequence[Set[Any]]) -> Distance:
    sizes = np.array([len(members) for members in sets], dtype=int)
    names, member = encode([repr(one) for members in sets for one in members])
    owner = np.repeat(np.arange(len(sets)), sizes)
    present = np.zeros((len(sets), 64 * (len(names) // 64 + 1)), dtype=bool)
    present[owner, member] = True
    words = np.packbits(present, axis=1).view(np.uint64).T
    small, large = np.flatnonzero(sizes <= SMALL), np.flatnonzero(sizes > SMALL)
    codes = member.tolist()
    members = [sorted(codes[start:end]) for start, end in pairwise([0, *np.cumsum(sizes).tolist()])]

    def between(a: Array, b: Array) -> Array:
        shared = sum(np.bitwise_count(word[a] & word[b]).astype(int) for word in words)
        return _apart(sizes[a], sizes[b], shared)

    def to_all(totals: Array) -> Array:
        summed = np.zeros(len(sets))
        summed[small] = _among_small([members[one] for one in small], totals[small])
        for block in blocks(len(large), len(sets)):
            apart = between(large[block, None], np.arange(len(sets)))
            summed[large[block]] = apart @ totals
            summed[small] += (totals[large[block]] @ apart)[small]
        return summed

    return Distance(between, to_all_shortcut=to_all)


def masi_where_offered(ticked: Array, offered: Array) -> Distance:
    """Between rows of these tables of sets × members. Two sets are compared on the members that both could hold."""
    own, could = (np.packbits(table, axis=1).T for table in (ticked, offered))

    def between(a: Array, b: Array) -> Array:
        def size(one: Array, other: Array) -> Array:
            return np.bitwise_count(one[:, a] & other[:, b]).sum(axis=0, dtype=int)

        return _apart(size(own, could), size(could, own), size(own, own))

    return Distance(between)


def _apart(one: Array, other: Array, shared: Any) -> Array:
    """From the two sets' sizes, and that of their intersection."""
    union = one + other - shared
    weight = np.where(shared == np.minimum(one, other), 2 / 3, 1 / 3)
    return np.where(shared == union, 0.0, 1 - divide(shared, union) * weight)


def _among_small(sets: list[list[int]], totals: Array) -> Array:
    """Each set's summed distance to all, without forming pairs, of which a large round has billions.

    By Newton's forward differences, a function of how many members two sets share is a sum with one term for
    each subset of both. So it is enough to know how many answers of each size hold each subset.
    """
    code_of: dict[tuple[int, ...], int] = defaultdict(count().__next__)
    held = [code_of[part] for one in sets for size in range(len(one) + 1) for part in combinations(one, size)]
    subset, sizes = np.array(held, dtype=int), np.fromiter(map(len, sets), int)
    owner, shared = np.repeat(np.arange(len(sets)), 2**sizes), np.fromiter(map(len, code_of), int)
    holding = crosstab(subset, sizes[owner], (len(code_of), SMALL + 1), totals[owner]).toarray()
    one, other, both = np.indices((SMALL + 1,) * 3)
    apart = _apart(one, other, np.minimum(both, np.minimum(one, other)))
    terms = np.array([np.diff(apart, size)[:, :, 0] for size in range(SMALL + 1)])
    by_own_size = np.einsum("sab,sb->sa", terms[shared], holding)
    return np.bincount(owner, by_own_size[subset, sizes[owner]], len(sets))
