"""The intervals hold as often as they claim. `benchmarks.estimates` makes more draws."""

import numpy as np

from benchmarks.estimates import on_corpora, simulated, with_designs
from tests.corpora import corpus


def test_on_real_models_labels_the_intervals_hold_and_are_never_much_wider_than_peoples_own():
    found = {one.name: one for one in on_corpora(np.random.default_rng(0), 1000, corpus("model-labels"))}
    assert len(found) == 30
    assert not [one for one in found.values() if not 0.93 <= one.covered <= 0.98 or one.width > 1.03]
    assert found["cebab, Positive, gpt-4o"].worth >= 3


def test_they_hold_for_rare_labels_small_samples_and_scales():
    covered = [one.covered for one in simulated(np.random.default_rng(0), 200)]
    assert min(covered) >= 0.88
    assert 0.94 < np.median(covered) < 0.98


def test_they_hold_for_groups_and_unequal_chances_and_only_real_differences_are_clear():
    rates = list(with_designs(np.random.default_rng(0), 20))
    for name in ("covered", "groups_covered", "differences_covered"):
        assert np.mean([getattr(one, name) for one in rates]) >= 0.92
    assert np.mean([one.claimed for one in rates if "alike" in one.name]) <= 0.05
    assert np.mean([one.claimed for one in rates if "apart" in one.name]) >= 0.9
