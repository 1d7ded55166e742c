"""Gwet 2008, "Computing Inter-Rater Reliability and Its Variance in the Presence of High Agreement"."""

import pytest

from agreement import stats
from tests.agreement.stats.checks import long_table, value


def test_high_agreement_with_low_kappa():
    report = stats.labels_report(*long_table(*["yes yes"] * 118, *["yes no"] * 5, *["no yes"] * 2))
    found = [value(report, name) for name in ("scott_pi", "cohen_kappa", "bennett_s", "gwet_ac1")]
    assert found == pytest.approx([-0.0288, -0.0234, 0.888, 0.9408], abs=0.0001)
    assert report["verdict"]["advice"][0]["code"] == "balance_labels"
