"""Balanced designs for best–worst scaling."""

from collections import Counter
from itertools import combinations
from math import comb
from random import Random

SWEEPS = 30
TRIES_PER_ITEM = 4


def balanced_tuples(items: int, size: int, count: int, rng: Random) -> list[list[int]]:
    """`count` distinct tuples of `size` out of `range(items)`, or all that exist if there are fewer.

    Appearances are equal to within one, pairs repeat as little as a local search can manage, and every
    item is linked to every other through shared tuples.
    """
    if comb(items, size) <= count:
        return [list(chosen) for chosen in combinations(range(items), size)]
    while True:
        design = _Design(_deal(items, size, count, rng))
        design.spread_pairs(rng, fair_share=-(-count * comb(size, 2) // comb(items, 2)))
        if len(+design.tuples) == count and _connected(items, design.rows):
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

    def __init__(self, rows: list[list[int]]) -> None:
        self.rows = rows
        self.pairs = Counter[tuple[int, ...]]()
        self.tuples = Counter[tuple[int, ...]]()
        for row in rows:
            self._count(row, 1)

    def spread_pairs(self, rng: Random, fair_share: int) -> None:
        suspects = list(range(len(self.rows)))
        for _ in range(SWEEPS):
            suspects = [index for index in suspects if self._crowded(self.rows[index], fair_share)]
            for index in list(suspects):
                for _ in range(TRIES_PER_ITEM * len(self.rows[index])):
                    other = rng.randrange(len(self.rows))
                    if self._try_swap(self.rows[index], self.rows[other], rng):
                        suspects.append(other)
                        break
            suspects = sorted(set(suspects))

    def _crowded(self, row: list[int], fair_share: int) -> bool:
        ordered = tuple(sorted(row))
        return self.tuples[ordered] > 1 or any(
            self.pairs[pair] > fair_share for pair in combinations(ordered, 2)
        )

    def _try_swap(self, first: list[int], second: list[int], rng: Random) -> bool:
        i, j = rng.randrange(len(first)), rng.randrange(len(second))
        if first[i] in second or second[j] in first:
            return False
        if self._swap(first, i, second, j) <= 0:
            return True
        self._swap(first, i, second, j)
        return False

    def _swap(self, first: list[int], i: int, second: list[int], j: int) -> int:
        change = self._count(first, -1) + self._count(second, -1)
        first[i], second[j] = second[j], first[i]
        return change + self._count(first, 1) + self._count(second, 1)

    def _count(self, row: list[int], step: int) -> int:
        """Add or remove a tuple. Returns the change in cost: squared pair counts, and far more for twins."""
        ordered = tuple(sorted(row))
        change = 1000 * step * (2 * self.tuples[ordered] + step)
        self.tuples[ordered] += step
        for pair in combinations(ordered, 2):
            change += step * (2 * self.pairs[pair] + step)
            self.pairs[pair] += step
        return change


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
