"""Keeping a few items with hardly any answers, such as late assertions, from deciding a verdict on all."""

from collections.abc import Callable

import numpy as np

from agreement.stats.figures import Array, Json

MEASURE = "spearman_brown_well_judged"
ENOUGH = 10
FEWEST_KEPT = 5


def well_judged(answers: Array, reliability: Callable[[Array], Json]) -> Json:
    """The measure of the items that have about as many answers as most. Nothing, if that is all of them.

    An item is thin below ten answers and a quarter of the usual number, which is that of the median answer's item.
    """
    if not answers.any():
        return {}
    usual = np.quantile(answers, 0.5, weights=answers, method="inverted_cdf")
    fewest = min(ENOUGH, int(np.ceil(usual / 4)))
    kept = answers >= fewest
    if not (thin := int(np.count_nonzero(answers[~kept]))) or kept.sum() < FEWEST_KEPT:
        return {}
    return {MEASURE: reliability(kept) | {"left_out": thin, "fewest": fewest}}
