"""Sharing a sample out among strata."""

import heapq
import math
from collections.abc import Sequence

FEWEST_PER_STRATUM = 2
"""With fewer, nothing shows how much a stratum's items differ."""


def allocate(count: int, shares: Sequence[float], drawn: Sequence[int], left: Sequence[int]) -> list[int]:
    """How many of `count` further items each stratum gives, so that the whole sample comes nearest to the `shares`.

    `drawn` items have been taken from each, and `left` remain. Each item goes where it lowers the variance most
    (Wright 2012), after every stratum has its fewest.
    """
    more = [0] * len(shares)

    def claim(stratum: int) -> tuple[float, int]:
        n = drawn[stratum] + more[stratum]
        return -math.inf if n < FEWEST_PER_STRATUM else -shares[stratum] / math.sqrt(n * (n + 1)), stratum

    claims = sorted(claim(stratum) for stratum, items in enumerate(left) if items)
    for _ in range(min(count, sum(left))):
        _, stratum = heapq.heappop(claims)
        more[stratum] += 1
        if more[stratum] < left[stratum]:
            heapq.heappush(claims, claim(stratum))
    return more
