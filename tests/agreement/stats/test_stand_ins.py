"""A stand-in's agreement with people, against the `krippendorff` package and against simulated truth."""

import krippendorff
import numpy as np
import pytest

from agreement.stats.reliability.stand_ins import stand_in_agreement

LABELS = ["1", "2", "3", "4"]


def crowd(rng, units, noise=0.8):
    """People and a stand-in who see the same truth through noise. Units have one to four people."""
    truth = rng.normal(2.5, 1, units)

    def said(unit, spread):
        return str(int(np.clip(round(truth[unit] + rng.normal(0, spread)), 1, 4)))

    people = {str(unit): [said(unit, 0.8) for _ in range(rng.integers(1, 5))] for unit in range(units)}
    return people, {str(unit): said(unit, noise) for unit in range(units)}


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval"])
def test_both_sides_are_krippendorff_s_alpha_on_the_same_units(level):
    people, model = crowd(np.random.default_rng(0), 80, noise=1.5)
    del model["0"], model["1"]
    found = stand_in_agreement(people, model, level, LABELS)["krippendorff_alpha"]
    units = [unit for unit in model if len(people[unit]) > 1]
    table = np.array([[*people[unit], "nan", "nan"][:4] for unit in units], dtype=float).T
    assert found["people"]["value"] == pytest.approx(krippendorff.alpha(table, level_of_measurement=level))
    pairs = np.array([(answer, model[unit]) for unit in units for answer in people[unit]], dtype=float).T
    if level == "ordinal":
        totals = np.bincount(pairs[0].astype(int))
        pairs, level = (np.cumsum(totals) - totals / 2)[pairs.astype(int)], "interval"
    assert found["model"]["value"] == pytest.approx(krippendorff.alpha(pairs, level_of_measurement=level))
    assert found["model"]["n"] == found["people"]["n"] == len(units)


def test_a_stand_in_that_is_one_more_person_is_not_told_apart():
    rng = np.random.default_rng(1)
    changes = [stand_in_agreement(*crowd(rng, 100))["krippendorff_alpha"]["difference"] for _ in range(150)]
    assert 0.9 <= np.mean([change["low"] <= 0 <= change["high"] for change in changes]) <= 0.99
    assert abs(np.mean([change["value"] for change in changes])) < 0.015


@pytest.mark.parametrize("level", ["nominal", "interval"])
def test_what_cannot_be_computed_says_why(level):
    assert (
        "No unit"
        in stand_in_agreement({"a": ["1"]}, {"b": "1"}, level)["percent_agreement"]["model"]["undefined"]
    )
    same = stand_in_agreement({"a": ["1", "1"], "b": ["1", "1"]}, {"a": "1", "b": "1"}, level)
    assert "same" in same["krippendorff_alpha"]["people"]["undefined"]
    assert same["percent_agreement"]["model"]["value"] == 1
