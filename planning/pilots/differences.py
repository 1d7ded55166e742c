"""Whether two rounds' reliabilities differ by more than chance."""

from math import hypot
from typing import Any

Json = dict[str, Any]


def difference(first: Json, second: Json) -> Json | None:
    """The second figure less the first, with a 95% interval recovered from theirs (Zou 2007).

    None if either lacks a confidence interval. Rounds are taken as independent, which is cautious where they
    share items or people.
    """
    if any(one["low"] is None or one.get("range") == "spread" for one in (first, second)):
        return None
    value = second["value"] - first["value"]
    return {
        "value": value,
        "low": value - hypot(second["value"] - second["low"], first["high"] - first["value"]),
        "high": value + hypot(second["high"] - second["value"], first["value"] - first["low"]),
        "n": min(first["n"], second["n"]),
        "undefined": None,
    }


def beyond_chance(found: Json | None) -> bool:
    return found is not None and found["low"] * found["high"] > 0
