"""How well a stand-in, such as a model, agrees with people, beside how well they agree with each other.

Both sides compare one answer with one answer, on the same units, weighted by the people's answers. Setting the
stand-in against the majority would flatter it, since a majority is steadier than any of its members.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from agreement.stats.arrays import Array, crosstab, divide
from agreement.stats.figures import from_draws, undefined
from agreement.stats.inference.bootstrap import Bootstrap
from agreement.stats.inference.intervals import Unseen, with_unseen
from agreement.stats.reliability.coefficients import ONE_LABEL
from agreement.stats.reliability.distances import NOMINAL, squared
from agreement.stats.results import Measures

NOTHING_SHARED = "No unit has both a person's answer and the model's."
NO_PAIRS = "No unit that the model answered has answers from two people."


def stand_in_agreement(
    people: Mapping[str, Sequence[str]],
    stand_in: Mapping[str, str],
    level: str = "nominal",
    labels: Sequence[str] = (),
    seed: int = 0,
) -> dict[str, Measures]:
    """For `krippendorff_alpha` and `percent_agreement`: the figures `people`, `model` and `difference`.

    `people` is Krippendorff's α on the shared units. `model` is α for two coders, with each person's answer
    paired with the stand-in's. Ordinal distances come from the people's answers on both sides. The intervals
    share their bootstrap draws of units. Units with one person count only if there are no others.
    """
    shared = sorted(unit for unit in stand_in if people.get(unit))
    units = [unit for unit in shared if len(people[unit]) > 1] or shared
    names = ("krippendorff_alpha", "percent_agreement")
    if not units:
        return {
            name: dict.fromkeys(("people", "model", "difference"), undefined(NOTHING_SHARED))
            for name in names
        }

    given = [answer for unit in units for answer in people[unit]]
    values = list(dict.fromkeys([*labels, *given, *(stand_in[unit] for unit in units)]))
    code = {value: place for place, value in enumerate(values)}
    size = np.array([len(people[unit]) for unit in units])
    unit_of, theirs = np.repeat(np.arange(len(units)), size), np.array([code[answer] for answer in given])
    own = np.array([code[stand_in[unit]] for unit in units])[unit_of]
    bootstrap = Bootstrap(len(units), seed, smooth=True)
    answers = bootstrap.totals(size.astype(float))

    def mean(per_answer: Array) -> Array:
        return bootstrap.totals(np.bincount(unit_of, per_answer)) / answers

    def shares(codes: Array) -> Array:
        return bootstrap.totals(crosstab(unit_of, codes, (len(units), len(values)))) / answers[:, None]

    _, cell, alike = np.unique(unit_of * len(values) + theirs, return_inverse=True, return_counts=True)
    others = (size - 1)[unit_of]
    differing = [mean(divide(size[unit_of] - alike[cell], others)), mean(theirs != own)]
    totals, distance = np.bincount(theirs, minlength=len(values)), NOMINAL
    if level == "nominal":
        apart, human = differing, shares(theirs)
        chance = [1 - (share**2).sum(axis=1) for share in (human, (human + shares(own)) / 2)]
    else:
        points = np.cumsum(totals) - totals / 2 if level == "ordinal" else np.array(values, dtype=float)
        distance = squared(points)
        x, y = (points[codes] - points[theirs[0]] for codes in (theirs, own))
        off = x - (np.bincount(unit_of, x) / size)[unit_of]
        apart = [mean(divide(2 * size[unit_of] * off**2, others)), mean((x - y) ** 2)]
        chance = [2 * (mean((x**2 + z**2) / 2) - mean((x + z) / 2) ** 2) for z in (x, y)]
    n, spread, each = len(units), totals / totals.sum(), max(size.mean(), 2)
    unseen, plain = (Unseen.like(spread, one.to_all(spread), each) for one in (distance, NOMINAL))
    expected = [
        divide(np.where(one > 1e-12, one, 0) * count, count - 1)
        for one, count in zip(chance, (answers, 2 * answers), strict=True)
    ]
    ones, reason = np.ones_like(answers), NO_PAIRS if size.max() < 2 else ONE_LABEL

    def compared(observed: list[Array], wanted: list[Array], more: Unseen, least: float) -> Measures:
        # The item that is yet to come may go badly for the people, for the stand-in, or for both.
        among, against = (
            np.maximum(with_unseen(observed[side], wanted[side], n, more, seed + side), least)
            for side in (0, 1)
        )
        return {
            "people": from_draws(among, n, reason),
            "model": from_draws(against, n, ONE_LABEL),
            "difference": from_draws(against - among, n, reason),
        }

    return {
        "krippendorff_alpha": compared(apart, expected, unseen, -np.inf),
        "percent_agreement": compared(differing, [ones, ones], plain.against(1), 0),
    }
