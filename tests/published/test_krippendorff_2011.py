"""Krippendorff 2011, "Computing Krippendorff's Alpha-Reliability": four coders, twelve units, with gaps."""

import pytest

from agreement import stats
from tests.agreement.stats.checks import long_table

UNITS = (
    "1 1 - 1",
    "2 2 3 2",
    "3 3 3 3",
    "3 3 3 3",
    "2 2 2 2",
    "1 2 3 4",
    "4 4 4 4",
    "1 1 2 1",
    "2 2 2 2",
    "- 5 5 5",
    "- - 1 1",
    "- 3 - -",
)


@pytest.mark.parametrize(
    ("level", "published"), [("nominal", 0.743), ("ordinal", 0.815), ("interval", 0.849), ("ratio", 0.797)]
)
def test_alpha(level, published):
    alpha = stats.krippendorff_alpha(*long_table(*UNITS), stats.Question(level=level))
    assert (round(alpha["value"], 3), alpha["n"]) == (published, 11)


def test_coincidences():
    matrix = stats.labels_report(*long_table(*UNITS))["confusion"]["matrix"]
    assert matrix[0] == pytest.approx([7, 4 / 3, 1 / 3, 1 / 3, 0])
    assert [sum(row) for row in matrix] == pytest.approx([9, 13, 10, 5, 3])
