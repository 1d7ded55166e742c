"""Whether two rounds' reliabilities differ by more than chance."""

from math import hypot
from typing import cast

from agreement.stats.results import Bounds, Figure


def difference(first: Figure, second: Figure) -> Figure | None:
    """The second figure less the first, with a 95% interval recovered from theirs (Zou 2007).

    None if either lacks a confidence interval. Rounds are taken as independent, which is cautious where they
    share items or people.
    """
    if any(one["low"] is None or one.get("range") == "spread" for one in (first, second)):
        return None
    one, two = cast(Bounds, first), cast(Bounds, second)
    value = two["value"] - one["value"]
    return {
        "value": value,
        "low": value - hypot(two["value"] - two["low"], one["high"] - one["value"]),
        "high": value + hypot(two["high"] - two["value"], one["value"] - one["low"]),
        "n": min(first["n"], second["n"]),
        "undefined": None,
    }


def beyond_chance(found: Figure | None) -> bool:
    return found is not None and (found["low"] or 0) * (found["high"] or 0) > 0
