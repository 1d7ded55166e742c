"""The arithmetic of waves and weights, without a database."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agreement.stats.adaptive.waves import allot
from agreement.stats.bws.choices import encode_choices
from agreement.stats.bws.weighted import weighted_scores

ITEM = st.tuples(st.integers(0, 5), st.integers(0, 5), st.integers(0, 3), st.booleans(), st.floats(0, 1))


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(ITEM, min_size=1, max_size=20), st.integers(0, 150), st.floats(0, 1))
def test_a_wave_holds_exactly_the_budget_as_far_as_floors_and_ceilings_allow(items, budget, pace):
    floor, room, wanted, owed, doubt = map(np.array, zip(*items, strict=True))
    opened, most = allot(floor, floor + room, wanted, owed, doubt, budget, pace)
    assert ((floor <= opened) & (opened <= most) & (most <= floor + room)).all()
    assert most.sum() == np.clip(budget, floor.sum(), (floor + room).sum())


def test_the_last_steps_go_to_a_tie_and_to_an_item_that_may_yet_tie():
    floor, wanted, owed = np.array([3, 4, 2]), np.array([1, 0, 1]), np.array([True, True, False])
    opened, most = allot(floor, np.full(3, 7), wanted, owed, np.array([0.2, 0.99, 1]), 11, 1)
    assert (opened.tolist(), most.tolist()) == ([3, 4, 3], [3, 5, 3])


@pytest.mark.parametrize("kinship", [-1, 0, 0.5])
def test_clickers_lose_their_weight_and_a_consistent_minority_keeps_it(kinship):
    rng = np.random.default_rng(0)
    usual, other = rng.normal(size=(2, 60))
    views = np.array([0 * usual] * 2 + [kinship * usual + (1 - kinship**2) ** 0.5 * other] * 4 + [usual] * 14)
    shown, person = rng.random((1200, 60)).argsort()[:, :4], np.arange(1200) % 20
    ranked = np.take_along_axis(shown, rng.normal(views[person[:, None], shown], 0.6).argsort(), 1).astype(
        str
    )
    columns = ranked.tolist(), ranked[:, -1].tolist(), ranked[:, 0].tolist(), [f"{one:02}" for one in person]
    weights = weighted_scores(encode_choices(*columns)).weights
    assert weights[:2].max() < 0.2
    assert weights[2:].min() > 0.9
