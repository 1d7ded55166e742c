"""What a model says of a corpus, added up by group. It takes the items in batches, and keeps none."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from agreement.stats.arrays import Array, crosstab
from agreement.stats.errors import DataError
from agreement.stats.estimates.outcomes import Outcomes

MOST_GROUPS = 400
MOST_STRANGE = 100


class CorpusTally:
    def __init__(self, outcomes: Outcomes, strata: int = 1) -> None:
        self.outcomes = outcomes
        self.groups: dict[str, int] = {}
        self.sizes = np.zeros((MOST_GROUPS, strata), dtype=int)
        """The items by group and stratum."""
        self.answered = np.zeros(MOST_GROUPS, dtype=int)
        self.sums = np.zeros((MOST_GROUPS, len(outcomes.columns)))
        self.strange: Counter[str] = Counter()
        """The first few values that are none of the labels. They count as unanswered."""

    def add(self, predictions: Sequence[Any], groups: Sequence[str], strata: Array) -> None:
        """An entry per item. None is no prediction."""
        group = np.array([self.groups.setdefault(name, len(self.groups)) for name in groups], dtype=int)
        if len(self.groups) > MOST_GROUPS:
            raise DataError(
                f"The column has more than {MOST_GROUPS} different values, which is too many to estimate each. "
                "If they are dates, choose a period such as the month."
            )
        rows = self.outcomes.rows(predictions)
        answered = ~np.isnan(rows[:, 0])
        np.add.at(self.sizes, (group, strata), 1)
        self.answered += np.bincount(group[answered], minlength=MOST_GROUPS)
        self.sums += crosstab(group, np.arange(len(group)), (MOST_GROUPS, len(group))) @ np.nan_to_num(rows)
        for value in map(predictions.__getitem__, np.flatnonzero(~answered).tolist()):
            if value is not None and (str(value) in self.strange or len(self.strange) < MOST_STRANGE):
                self.strange[str(value)] += 1
