import numpy as np
import pytest

from agreement.stats.inference.shrinkage import reshaped

NOISE = 0.5


def under_a_normal_prior(truth, rng):
    trust = 1 / (1 + NOISE**2)
    return trust * rng.normal(truth, NOISE), np.full(len(truth), NOISE * trust**0.5)


def test_normal_scores_stay_as_they_are():
    rng = np.random.default_rng(0)
    scores, errors = under_a_normal_prior(rng.normal(size=5000), rng)
    means, deviations = reshaped(scores, errors, 1)
    assert np.abs(means - scores).mean() < 0.02
    assert deviations.mean() == pytest.approx(errors.mean(), abs=0.01)


def test_two_heaps_are_found_and_the_intervals_still_hold():
    rng = np.random.default_rng(0)
    truth = rng.choice([-0.95, 0.95], 5000) + rng.normal(0, 0.3, 5000)
    scores, errors = under_a_normal_prior(truth, rng)
    means, deviations = reshaped(scores, errors, 1)
    assert np.mean((means - truth) ** 2) < 0.85 * np.mean((scores - truth) ** 2)
    assert 0.93 < np.mean(np.abs(means - truth) < 1.96 * deviations) < 0.99


def test_a_certain_score_is_kept_and_an_unknown_one_stays_vague():
    means, deviations = reshaped(np.array([7.3, 0]), np.array([0, 2.0]), 2)
    assert means == pytest.approx([7.3, 0], abs=0.5)
    assert deviations == pytest.approx([0, 2], abs=0.5)
