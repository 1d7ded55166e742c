from itertools import combinations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from studies.errors import Refusal
from studies.near_duplicates import group_near_duplicates


def by_every_pair(texts, threshold):
    groups = list(range(len(texts)))
    for one, two in combinations(range(len(texts)), 2):
        if Levenshtein.normalized_similarity(texts[one], texts[two]) >= threshold - 1e-12:
            old, new = groups[two], groups[one]
            groups = [new if group == old else group for group in groups]
    order = list(dict.fromkeys(groups))
    return [order.index(group) for group in groups]


@given(st.lists(st.text("ab🙂 ", max_size=16), max_size=25), st.sampled_from([0.3, 0.5, 0.75, 0.85, 1]))
def test_the_groups_are_those_of_comparing_every_pair(texts, threshold):
    assert group_near_duplicates(texts, threshold) == by_every_pair(texts, threshold)


def test_no_pair_is_missed_among_many_blocks_and_a_large_family(monkeypatch):
    monkeypatch.setattr("studies.near_duplicates.BLOCK_ROWS", 96)
    monkeypatch.setattr("studies.near_duplicates.BLOCK_COLUMNS", 50)
    rng = Random(1)
    texts = [f"Text number {n} is about parking and safety." for n in range(300)]
    texts += ["".join(rng.choices("abcdef ", k=rng.randrange(20, 70))) for _ in range(150)]
    for original in texts[200:]:
        letters = list(original)
        for _ in range(rng.randrange(14)):
            place = rng.randrange(len(letters))
            letters[place : place + rng.randrange(2)] = rng.choices("xyz", k=rng.randrange(2))
        texts.append("".join(letters))
    rng.shuffle(texts)
    assert group_near_duplicates(texts) == by_every_pair(texts, 0.85)


def test_the_threshold_itself_is_enough():
    assert group_near_duplicates(["a" * 20, "b" * 20, "a" * 17 + "xyz", "b" * 16 + "wxyz"]) == [0, 1, 0, 2]


def test_a_similarity_outside_its_range_is_refused():
    with pytest.raises(Refusal, match="at most 1"):
        group_near_duplicates(["a"], 85)
