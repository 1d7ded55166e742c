"""Pools: the groups of participants that compete for the same places."""

from collections.abc import Mapping

from studies.documents.schema import RoundDocument
from studies.errors import Refusal

EVERYONE = ""


def places_by_pool(spec: RoundDocument) -> Mapping[str, int]:
    """How many judgments each unit takes from each pool."""
    if spec.quota is None:
        return {EVERYONE: spec.judgments_per_unit}
    if (total := sum(spec.quota.counts.values())) != spec.judgments_per_unit:
        raise Refusal(
            f"The quota's counts add up to {total}, but judgments_per_unit is {spec.judgments_per_unit}."
        )
    return spec.quota.counts


def pool_of(spec: RoundDocument, attributes: Mapping[str, str]) -> str:
    """A value with no quota makes a pool with no places, so such a person is simply finished."""
    if spec.quota is None:
        return EVERYONE
    value = attributes.get(spec.quota.attribute)
    if not value:
        raise Refusal(
            f"This round needs the attribute “{spec.quota.attribute}”, which the link did not carry."
        )
    return next((pool for pool in spec.quota.counts if pool.casefold() == value.casefold()), value)
