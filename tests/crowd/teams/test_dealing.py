from collections import Counter
from itertools import combinations
from random import Random

import pytest

from crowd.teams.dealing import Dealer, Hand, OpenUnit


def dealt(coders, units):
    Dealer({coder: Hand(0) for coder in range(coders)}, units).deal()
    return units


def spread(counts, keys):
    return max(counts[key] for key in keys) - min(counts[key] for key in keys)


@pytest.mark.parametrize("overlap", [1, 0.3])
@pytest.mark.parametrize(
    ("coders", "places"), [(3, 2), (4, 2), (4, 3), (5, 2), (5, 3), (6, 2), (7, 3), (12, 2)]
)
def test_shares_are_equal_and_pairs_overlap_alike_all_along(coders, places, overlap):
    rng = Random(1)
    units = dealt(coders, [OpenUnit(n, n, places if rng.random() < overlap else 1) for n in range(500)])
    assert not any(unit.vacant for unit in units)
    assert spread(Counter(coder for unit in units for coder in unit.dealt), range(coders)) <= 1
    pairs = Counter()
    for unit in units:
        pairs.update(combinations(sorted(unit.dealt), 2))
        assert spread(pairs, list(combinations(range(coders), 2))) <= (1 if coders == 3 else 3)


def test_work_is_passed_on_by_way_of_a_third_coder():
    first = [OpenUnit(n, n, 0, barred={2}, dealt={0}) for n in range(4)]
    second = [OpenUnit(n, n, 0, barred={0}, dealt={1}) for n in range(4, 7)]
    hands = {0: Hand(4), 1: Hand(3), 2: Hand(2)}
    Dealer(hands, first + second).deal()
    assert [hand.load for hand in hands.values()] == [3, 3, 3]
    assert not any(unit.dealt & unit.barred for unit in first + second)
