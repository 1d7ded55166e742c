"""Fleiss 1971, "Measuring Nominal Scale Agreement Among Many Raters": six diagnoses for each of 30 patients."""

import pytest

from agreement import stats
from tests.agreement.stats.checks import long_table, value

# Per patient: how many said depression, personality disorder, schizophrenia, neurosis, other.
COUNTS = """
00060 03003 01401 00006 03030 20400 00402 20310 20040 00006
10050 11040 03300 10050 02031 00501 30012 51000 02040 10203
00006 01050 02013 20040 10041 05010 40002 02040 10500 00006
"""


def test_kappa_overall_and_per_diagnosis():
    units = ["".join(f"{label} " * int(n) for label, n in enumerate(row)) for row in COUNTS.split()]
    report = stats.labels_report(*long_table(*units))
    assert list(report["distribution"].values()) == [26, 26, 30, 55, 43]
    assert round(value(report, "fleiss_kappa"), 3) == 0.430
    # The paper works with rounded shares.
    per_label = [value(row, "fleiss_kappa") for row in report["labels"].values()]
    assert per_label == pytest.approx([0.248, 0.248, 0.517, 0.470, 0.565], abs=0.005)
