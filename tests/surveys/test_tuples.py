"""The best–worst design, held to its definition in the methods."""

from collections import Counter
from itertools import combinations
from math import comb
from random import Random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import DisjointSet

from surveys.bws import BestWorst, BestWorstSettings
from surveys.tuples import balanced_tuples


def pair_counts(rows):
    return Counter(pair for row in rows for pair in combinations(sorted(row), 2))


def linked_sets(rows):
    sets = DisjointSet(item for row in rows for item in row)
    for first, second in pair_counts(rows):
        sets.merge(first, second)
    return sets.subsets()


@settings(max_examples=25)
@given(st.integers(3, 8), st.integers(0, 12), st.sampled_from([1, 1.5, 2, 3]), st.integers(0, 999))
@example(4, 2, 2, 0)
@example(3, 2, 1.8, 0)
def test_tuples_are_distinct_level_and_connected(size, spare, per_item, seed):
    items = size + spare
    count = round(items * per_item)
    rows = balanced_tuples(items, size, count, Random(seed))
    assert len({frozenset(row) for row in rows}) == len(rows) == min(count, comb(items, size))
    assert {len(set(row)) for row in rows} == {size}
    appearances = Counter(item for row in rows for item in row).values()
    assert max(appearances) - min(appearances) <= 1
    assert linked_sets(rows) == [set(range(items))]


@pytest.mark.parametrize("items", [50, 101, 400, 2000])
def test_no_pair_is_repeated_where_there_is_room(items):
    assert max(pair_counts(balanced_tuples(items, 4, 2 * items, Random(items))).values()) == 1


@pytest.mark.parametrize("items", [8, 12, 16, 25, 30])
def test_pairs_are_spread_evenly_where_some_must_repeat(items):
    counts = pair_counts(balanced_tuples(items, 4, 2 * items, Random(items)))
    fair_share = -(-12 * items // comb(items, 2))
    assert max(counts.values()) <= fair_share + 1
    assert sum(count > fair_share for count in counts.values()) <= 0.1 * 12 * items


def test_each_topic_gets_a_connected_design_of_its_own_and_the_seed_fixes_it():
    items = [{"id": f"{topic}{n}", "text": "", "topic": topic} for n in range(20) for topic in "ab"]

    def plan(seed):
        return BestWorst().plan(BestWorstSettings(within_topics=True), items, Random(seed))

    assert len(plan(1)) == 80
    assert [{key[0] for key in linked} for linked in linked_sets(plan(1))] == [{"a"}, {"b"}]
    assert plan(1) == plan(1) != plan(2)
