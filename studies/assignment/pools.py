"""Pools: the groups of participants that compete for the same places.

A pool is one condition, one list of units and one value of the quota's attribute. A bare round has a single one.
"""

from collections.abc import Mapping
from typing import NamedTuple, Self

from studies.errors import Refusal
from studies.schema.study import RoundDocument

CONDITION = "condition"
LIST = "list"
"""Attributes with which a link can choose a condition or a list. A dealt condition is kept under the same name."""


class Pool(NamedTuple):
    condition: str = ""
    list: int = 1
    stratum: str = ""

    def __str__(self) -> str:
        return f"{self.condition}|{self.list}|{self.stratum}"

    @classmethod
    def parse(cls, key: str) -> Self:
        condition, number, stratum = key.split("|", 2)
        return cls(condition, int(number), stratum)


def places_by_stratum(spec: RoundDocument) -> Mapping[str, int]:
    """How many judgments a unit takes from the people with each value of the quota's attribute."""
    if spec.quota is None:
        return {"": spec.judgments_per_unit}
    if (total := sum(spec.quota.counts.values())) != spec.judgments_per_unit:
        raise Refusal.at(
            "quota.counts",
            f"The quota's counts add up to {total}, but “People per screen” is {spec.judgments_per_unit}.",
        )
    if spec.overlap < 1:
        raise Refusal.at(
            "overlap",
            "A quota needs several judgments on every screen, so “Share judged by several people” must be 1.",
        )
    return spec.quota.counts


def stratum_of(spec: RoundDocument, attributes: Mapping[str, object]) -> str:
    """A value with no quota, like a declined question, makes a pool with no places: that person is finished."""
    if spec.quota is None:
        return ""
    given = attributes.get(spec.quota.attribute)
    value = "" if given is None else str(given)
    return next((stratum for stratum in spec.quota.counts if stratum.casefold() == value.casefold()), value)
