"""How precise estimates are, and how many labels a wanted precision takes."""

import math

from agreement.stats.errors import DataError
from agreement.stats.estimates.results import GroupEstimates


def margin_of(estimates: GroupEstimates) -> float | None:
    """Half the width of the mean's interval, or else of the widest interval of a share."""
    entries = [estimates["mean"]] if estimates["mean"] else estimates["shares"].values()
    ends = [(entry["estimate"]["low"], entry["estimate"]["high"]) for entry in entries]
    return max(((high - low) / 2 for low, high in ends if low is not None and high is not None), default=None)


def labels_needed(estimates: GroupEstimates, margin: float) -> int:
    """How many more items people must label for intervals of ± `margin`, such as 0.03 for three points.

    `estimates` is what `corpus_estimates` gave, or one of its groups. The variance falls with 1/n − 1/N.

    >>> said = {str(n): "no" if n % 2 else "yes" for n in range(1000)}
    >>> estimates = corpus_estimates(list(said)[:40], ["ann"] * 40, ["yes", "no", "no", "no"] * 10, said)
    >>> 100 < labels_needed(estimates, 0.05) < 300
    True
    """
    if not margin > 0:
        raise DataError(f"The wanted margin must be above 0, not {margin}.")
    if (now := margin_of(estimates)) is None:
        raise DataError("People have labelled too few items to tell how many more are needed.")
    if now <= margin:
        return 0
    sampled, items = estimates["sampled"], estimates["items"]
    needed = 1 / ((margin / now) ** 2 * (1 / sampled - 1 / items) + 1 / items)
    return max(min(math.ceil(needed), items) - sampled, 0)
