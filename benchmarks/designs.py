"""Processor time and repeated pairs of best–worst designs, beside the best of 100 shuffled deals.

python -m benchmarks.designs
"""

import time
from collections import Counter
from itertools import combinations
from math import comb
from random import Random

from surveys.tuples import balanced_tuples

DESIGNS = [(25, 4), (100, 4), (400, 4), (20_000, 4), (100, 8)]
MOST_SHUFFLED = 400


def excess_pairs(items: int, rows: list[list[int]]) -> int:
    """Meetings of two items beyond what a perfectly even spread needs."""
    met = Counter(pair for row in rows for pair in combinations(sorted(row), 2))
    fair_share = -(-met.total() // comb(items, 2))
    return sum(max(0, times - fair_share) for times in met.values())


def shuffled(items: int, size: int, rng: Random) -> list[list[int]]:
    deck = [card for _ in range(2 * size) for card in rng.sample(range(items), items)]
    return [deck[start : start + size] for start in range(0, len(deck), size)]


def main() -> None:
    print("items size seconds excess excess_when_shuffled")
    for items, size in DESIGNS:
        rng, start = Random(0), time.process_time()
        rows = balanced_tuples(items, size, 2 * items, rng)
        seconds = time.process_time() - start
        deals = (
            excess_pairs(items, shuffled(items, size, rng)) for _ in range(100 * (items <= MOST_SHUFFLED))
        )
        print(items, size, f"{seconds:.2f}", excess_pairs(items, rows), min(deals, default="-"))


if __name__ == "__main__":
    main()
