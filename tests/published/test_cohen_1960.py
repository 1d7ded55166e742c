"""Cohen 1960, "A Coefficient of Agreement for Nominal Scales", and a second table with skewed margins."""

import pytest

from agreement import stats
from tests.agreement.stats.checks import long_table, value


@pytest.mark.parametrize(
    ("table", "kappa", "agreement"),
    [
        ([[88, 14, 18], [10, 40, 10], [2, 6, 12]], 0.492, 0.7),
        ([[6, 0, 3], [1, 49, 9], [12, 12, 39]], 0.524, 0.718),
    ],
)
def test_kappa(table, kappa, agreement):
    units = [f"{a} {b}" for a, row in enumerate(table) for b, count in enumerate(row) for _ in range(count)]
    report = stats.labels_report(*long_table(*units))
    assert round(value(report, "cohen_kappa"), 3) == kappa
    assert round(value(report, "percent_agreement"), 3) == agreement
