from itertools import combinations
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from studies.errors import Refusal
from studies.preparation.near_duplicate_search import _Groups, _signatures
from studies.preparation.near_duplicates import group_near_duplicates
from tests.support.similar_texts import STYLES, planted, prose, scattered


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


def test_no_pair_is_missed_beside_a_large_family():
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


@pytest.mark.parametrize("style", STYLES)
def test_copies_at_the_threshold_are_found(style):
    rng = Random(0)
    texts = [STYLES[style](rng) for _ in range(36 if "long" in style else 600)]
    pairs = planted(rng, texts, min(len(texts), 100), 0.85)
    groups = group_near_duplicates([*texts, *(copy for _, copy in pairs)])
    found = sum(groups[place] == groups[len(texts) + n] for n, (place, _) in enumerate(pairs))
    assert found >= 0.99 * len(pairs)


@pytest.mark.parametrize("threshold", [0.7, 0.8, 0.9])
def test_texts_of_all_lengths_get_the_exact_groups_in_any_order(threshold):
    rng = Random(2)
    texts = [prose(rng, length) for length in (*range(150), *range(480, 540, 3))]
    texts += [copy for _, copy in planted(rng, texts, len(texts), threshold)]
    for _ in range(2):
        rng.shuffle(texts)
        assert group_near_duplicates(texts, threshold) == by_every_pair(texts, threshold)


def test_a_template_and_a_crowd_of_copies_cost_few_comparisons_for_each_text(monkeypatch):
    rng, compared, join = Random(3), [], _Groups.join_similar
    monkeypatch.setattr(
        _Groups, "join_similar", lambda *given: (compared.append(len(given[1])), join(*given))
    )
    original = prose(rng, 200)
    texts = [scattered(rng, original, 12) for _ in range(1000)]
    groups = group_near_duplicates([*texts, *(STYLES["posts from one template"](rng) for _ in range(1000))])
    assert set(groups[:1000]) == {0} and len(set(groups)) > 990
    assert sum(compared) < 50 * len(groups)


def test_signatures_are_the_same_on_every_machine():
    """Other signatures would miss other pairs, and so could change the splits of a release."""
    texts = np.array(["Bike lanes make streets safer.", "自転車専用道路は街を安全にする。"], dtype=object)
    signatures = _signatures(texts, np.array([len(text) for text in texts]), 3, 2, 0)
    assert signatures[:, :6].tolist() == [[233, 5, 192, 251, 172, 94], [183, 115, 71, 252, 242, 167]]


@pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="Needs Linux.")
def test_no_thread_is_started_that_a_forked_process_would_wait_for():
    rng, before = Random(4), set(Path("/proc/self/task").iterdir())
    group_near_duplicates([prose(rng, length) for length in [20] * 600 + [120] * 600 + [4700] * 30])
    assert set(Path("/proc/self/task").iterdir()) <= before
