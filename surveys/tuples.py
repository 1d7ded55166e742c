"""Balanced designs for best–worst scaling."""

from collections import Counter
from collections.abc import Iterator, Sequence
from heapq import merge
from itertools import combinations, islice, permutations
from math import comb
from random import Random

SWEEPS = 100
TRIES_PER_VISIT = 16
TRIES = 30_000
TRIES_PER_TUPLE = 20
"""With `TRIES`, a bound on the search in designs so dense that it could go on for minutes."""


def balanced_tuples(items: int, size: int, count: int, rng: Random) -> list[list[int]]:
    """`count` distinct tuples of `size` out of `range(items)`, or all that exist if there are fewer.

    Appearances are equal to within one, pairs repeat as little as a local search can manage, and every
    item is linked to every other through shared tuples.
    """
    possible = comb(items, size)
    if possible <= count:
        return [list(row) for row in combinations(range(items), size)]
    while True:
        if 2 * count > possible:
            # Where most tuples are wanted, it is easier to balance those that are left out.
            left_out = set(map(frozenset, _distinct(items, size, possible - count, rng)))
            rows = [list(row) for row in combinations(range(items), size) if frozenset(row) not in left_out]
        else:
            rows = _distinct(items, size, count, rng)
        if _connected(items, rows):
            return rows


def tuples_in_passes(sets: Sequence[Sequence[str]], size: int, count: int, rng: Random) -> list[list[str]]:
    """`count` tuples, each from one of the sets, in an order that stays near balance wherever it is cut off."""

    def passes(ids: Sequence[str]) -> Iterator[tuple[float, list[str]]]:
        seen, given = set[frozenset[int]](), 0
        while True:
            for row in balanced_tuples(len(ids), size, -(-2 * len(ids) // size), rng):
                # A tuple comes again only where few others are left.
                if frozenset(row) not in seen or 2 * len(seen) >= comb(len(ids), size):
                    seen.add(frozenset(row))
                    yield given / len(ids), [ids[index] for index in row]
                    given += 1

    return [row for _, row in islice(merge(*map(passes, sets)), count)]


def _distinct(items: int, size: int, count: int, rng: Random) -> list[list[int]]:
    while True:
        design = _Design(items, _deal(items, size, count, rng))
        design.spread_pairs(rng, fair_share=-(-count * comb(size, 2) // comb(items, 2)))
        if len(+design.tuples) == count:
            return design.rows


def _deal(items: int, size: int, count: int, rng: Random) -> list[list[int]]:
    """Deal from one shuffled deck after another, which keeps appearances level."""
    rows, deck = [], list[int]()
    for _ in range(count):
        row = [deck.pop() for _ in range(min(size, len(deck)))]
        if len(row) < size:
            deck = rng.sample(range(items), items)
            for card in [card for card in deck if card not in row][: size - len(row)]:
                deck.remove(card)
                row.append(card)
        rows.append(row)
    return rows


class _Design:
    """Tuples under improvement. Swapping items between two of them leaves all appearances as they are."""

    def __init__(self, items: int, rows: list[list[int]]) -> None:
        self.rows = rows
        self.met = [Counter[int]() for _ in range(items)]
        self.tuples = Counter[frozenset[int]]()
        for row in rows:
            self._count(row, 1)

    def spread_pairs(self, rng: Random, fair_share: int) -> None:
        suspects, tries = set(range(len(self.rows))), TRIES + TRIES_PER_TUPLE * len(self.rows)
        for _ in range(SWEEPS):
            for index in sorted(suspects):
                row = self.rows[index]
                crowded = [a for a, b in permutations(row, 2) if self.met[a][b] > fair_share and tries > 0]
                if not (movable := row if self.tuples[frozenset(row)] > 1 else crowded):
                    suspects.remove(index)
                    continue
                for _ in range(TRIES_PER_VISIT):
                    other, tries = rng.randrange(len(self.rows)), tries - 1
                    if self._try_swap(
                        row, rng.choice(movable), self.rows[other], rng.choice(self.rows[other])
                    ):
                        suspects.add(other)
                        break

    def _try_swap(self, first: list[int], a: int, second: list[int], b: int) -> bool:
        """Swap if that makes no twin, and either parts twins or does not raise the sum of squared pair counts."""
        if a in second or b in first:
            return False
        one, two, met_a, met_b = frozenset(first), frozenset(second), self.met[a], self.met[b]
        if self.tuples[one] == 1:
            change = sum(met_b[item] - met_a[item] + 1 for item in one - two if item != a)
            if change + sum(met_a[item] - met_b[item] + 1 for item in two - one if item != b) > 0:
                return False
        if self.tuples[one ^ {a, b}] or self.tuples[two ^ {a, b}]:
            return False
        for row, leaving, coming in ((first, a, b), (second, b, a)):
            self._count(row, -1)
            row[row.index(leaving)] = coming
            self._count(row, 1)
        return True

    def _count(self, row: list[int], step: int) -> None:
        self.tuples[frozenset(row)] += step
        for a, b in permutations(row, 2):
            self.met[a][b] += step


def _connected(items: int, rows: list[list[int]]) -> bool:
    neighbours: list[list[int]] = [[] for _ in range(items)]
    for row in rows:
        for item in row:
            neighbours[item] += row
    reached, frontier = {0}, {0}
    while frontier:
        frontier = {other for item in frontier for other in neighbours[item]} - reached
        reached |= frontier
    return len(reached) == items
