"""The quick part of `python -m benchmarks.claims`, and the frame that judges it."""

import pytest

from benchmarks.claims.frame import Scenario, areas, coverage, false_alarm, measure, power

QUICK = {f"{area}: {one.when}": one for area, listed in areas().items() for one in listed if one.quick}


@pytest.mark.parametrize("name", QUICK)
def test_claims_hold_on_simulated_people(name):
    rates = measure(QUICK[name], QUICK[name].quick)
    assert [(rate.claim.says, rate.claim.kind, rate.value) for rate in rates if rate.refuted] == []


def test_a_missed_target_is_noticed():
    claims = [
        false_alarm("one in twenty", lambda drawn: drawn[0] < 0.05),
        false_alarm("one in three", lambda drawn: drawn[0] < 0.33),
        power("seldom said", lambda drawn: drawn[0] < 0.2, least=0.8),
        coverage("per item", lambda drawn: drawn < 0.95),
        coverage("too narrow", lambda drawn: drawn < 0.7),
        coverage("never given", lambda drawn: None),
    ]
    rates = measure(Scenario("uniform", lambda rng: rng.random(20), claims), 200)
    assert [rate.met for rate in rates] == [True, False, False, True, False, False]
    assert [rate.refuted for rate in rates] == [False, True, True, False, True, True]
