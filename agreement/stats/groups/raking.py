"""Weights that give the participants a population's shares of some attributes (Deming and Stephan 1940)."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

import numpy as np

from agreement.stats.arrays import Array
from agreement.stats.errors import DataError
from agreement.stats.groups.privacy import SMALLEST_GROUP

Shares = Mapping[str, Mapping[str, float]]
"""By attribute and value: its share of the population."""
Attributes = Mapping[str, Mapping[str, str]]
"""By attribute and annotator: their value."""

MOST_PASSES = 1000
HEAVY = 0.05
ROUNDING = 0.0201
"""Published shares are rounded, so they may miss 1 by this much."""


@dataclass(frozen=True)
class Weights:
    """`by_person` has a mean of 1. `member` is people × groups: who belongs to each that was raked."""

    by_person: Array
    member: Array | None

    def only(self, people: Array) -> "Weights":
        """Raking fixes the groups' shares among everybody, and not among some."""
        return self if len(people) == len(self.by_person) else Weights(self.by_person[people], None)

    def effective_n(self) -> float:
        """Kish's: the size of an unweighted sample that is as precise."""
        return float(self.by_person.sum() ** 2 / (self.by_person**2).sum())

    def degrees_of_freedom(self, people: Array) -> float:
        """Satterthwaite's. A few heavy people decide the variance, and say little about it."""
        squares = self.by_person[people] ** 2
        return max(float(squares.sum() ** 2 / (squares**2).sum()) - 1, 1)

    def unexplained(self, influence: Array, people: Array) -> Array:
        """Each person's influence on a figure, less what their groups explain, whose shares raking has fixed.

        This is the calibration residual (Deville and Särndal 1992), enlarged for the person's leverage.
        """
        if self.member is None:
            return influence
        root = np.sqrt(self.by_person[people])
        design = self.member[people] * root[:, None]
        inverse = np.linalg.pinv(design)
        leverage = np.einsum("pg,gp->p", design, inverse)
        residual = influence - root * (design @ (inverse @ (influence / root)))
        # Somebody who is alone in their group would leave no residual, as if their group were known exactly.
        return np.where(leverage < 0.99, residual / np.sqrt(np.maximum(1 - leverage, 0.01)), influence)


def rake(people: Sequence[str], shares: Shares, attributes: Attributes) -> tuple[Weights, dict[str, Any]]:
    """The weights of these people, and a description of them for the report."""
    if not shares:
        raise DataError("Name at least one attribute to weight by.")
    margins, groups, unlisted = [], [], {}
    for name, wanted in shares.items():
        values = list(wanted)
        target, code = _target(name, wanted), _codes(people, name, values, attributes.get(name, {}))
        sizes, outside = np.bincount(code[code >= 0], minlength=len(values)), int((code < 0).sum())
        groups += [
            {"attribute": name, "value": value, "people": size, "population_share": share}
            for value, size, share in zip(values, sizes.tolist(), target.tolist(), strict=True)
        ]
        unlisted[name] = outside
        if outside >= SMALLEST_GROUP:
            code[code < 0], kept = len(values), outside / len(people)
            target = np.append(target * (1 - kept), kept)
        else:
            # With a weight of their own, their answers could be worked out from the weighted figures.
            code[code < 0] = min(range(len(values)), key=lambda one: (sizes[one], values[one]))
        margins.append((code, target * len(people)))
    member = np.hstack([np.eye(len(target))[code] for code, target in margins])
    weights = Weights(_fit(margins, list(shares)), member)
    return weights, {
        "groups": groups,
        "unlisted": unlisted,
        "people": len(people),
        "effective_n": weights.effective_n(),
        "largest_weight": float(weights.by_person.max()),
        "smallest_heavy_group": _smallest_heavy_group(weights.by_person, member),
    }


def _smallest_heavy_group(weight: Array, member: Array) -> int:
    """The fewest people who are alike in every attribute, and weigh so much that a share shows how they voted."""
    _, cell, sizes = np.unique(member, axis=0, return_inverse=True, return_counts=True)
    held = np.bincount(cell.ravel(), weight)
    return int(sizes[(held >= HEAVY * len(weight)) & (held > 2 * sizes)].min(initial=len(weight)))


def _target(name: str, wanted: Mapping[str, float]) -> Array:
    if len(wanted) < 2:
        raise DataError(f"Give the shares of two or more values of “{name}”. Weights leave nobody out.")
    if not all(math.isfinite(share) and share > 0 for share in wanted.values()):
        raise DataError(f"Each share of “{name}” must be above 0. Weights leave nobody out.")
    total = sum(wanted.values())
    if min(abs(total - 1), abs(total / 100 - 1)) > ROUNDING:
        raise DataError(
            f"The shares of “{name}” must add up to 1, or to 100 percent. They add up to {total:g}."
        )
    return np.array(list(wanted.values())) / total


def _codes(people: Sequence[str], name: str, values: list[str], known: Mapping[str, str]) -> Array:
    place = {value.strip().casefold(): code for code, value in enumerate(values)}
    if len(place) < len(values):
        raise DataError(f"A value of “{name}” is listed twice, in two spellings.")
    code = np.array([place.get(known.get(person, "").strip().casefold(), -1) for person in people], dtype=int)
    for value, size in zip(values, np.bincount(code[code >= 0], minlength=len(values)), strict=True):
        if not size:
            given = sorted({known.get(person, "").strip() for person in people} - {""})
            like = get_close_matches(value, [one for one in given if one.casefold() not in place], 1)
            raise DataError(
                f"Nobody who voted has the {name} “{value}”, and no weight can stand in for them. "
                + (f"Did you mean “{like[0]}”?" if like else "Recruit such people, or leave that value out.")
            )
    return code


def _fit(margins: list[tuple[Array, Array]], names: list[str]) -> Array:
    weight = np.ones(len(margins[0][0]))
    for _ in range(MOST_PASSES):
        furthest = 0.0
        for code, target in margins:
            factor = target / np.bincount(code, weight)
            weight *= factor[code]
            furthest = max(furthest, np.abs(factor - 1).max())
        if furthest < 1e-9:
            return weight
        if weight.min() < 1e-12:
            break
    raise DataError(
        f"No weights give these shares of {' and '.join(names)} at once, because some combinations of their "
        "values have nobody. Weight by fewer attributes."
    )
