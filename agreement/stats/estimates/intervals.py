"""A corpus's mean by prediction-powered inference, and an interval that holds for rare labels too.

The estimate is λ · the model's mean over the corpus + the sample's mean of (y − λf), with λ from a weighted
regression of y on f (Angelopoulos, Duchi and Zrnic 2023). Wald's interval fails where a few items carry the
variance: it is symmetric, and knows only the errors that the sample happens to hold. So each end is a quantile
of the Bayesian bootstrap, from its first three moments, with a part of one more item that pulls as far that
way as any could.

Arrays have a row per quantity, such as a label or a simulated draw, and a column per sampled item.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import special

from agreement.stats.arrays import Array, crosstab

TAIL = 0.025
UNSEEN = 0.2
"""The weight of the one more item. The mid-p interval's half is too cautious for an item that pulls the hardest."""
BORROWED = 10
"""A group's λ leans on the whole sample's as if on so many further items."""
TINY = 1e-12


@dataclass(frozen=True)
class Strata:
    """How items were drawn: at random within each stratum, `drawn` of its `sizes`. `of` has each item's."""

    of: Array
    drawn: Array
    sizes: Array

    @classmethod
    def counted(cls, of: Array, sizes: Array) -> Self:
        return cls(of, np.bincount(of, minlength=len(sizes)), sizes)

    @property
    def chances(self) -> Array:
        return self.drawn[self.of] / self.sizes[self.of]

    def only(self, keep: Array) -> Self:
        """The items of one group, under the whole sample's design."""
        return replace(self, of=self.of[keep])

    def variance(self, terms: Array) -> Array:
        """Of the sum of these terms. The sample's other items add nothing to it."""
        member = crosstab(self.of, np.arange(len(self.of)), (len(self.sizes), len(self.of)))
        sums, squares = (member @ terms.T).T, (member @ (terms**2).T).T
        within = squares - (sums**2 - squares) / np.maximum(self.drawn - 1, 1)
        return np.maximum(within @ (1 - self.drawn / np.maximum(self.sizes, 1)), 0)


@dataclass(frozen=True)
class CorrectedMean:
    value: Array
    slope: Array
    """λ."""
    spread: Array
    """The variance of the model's values, by which λ is known."""
    variance: Array
    skew: Array
    """The sum of the terms' cubes."""
    pulls: tuple[Array, Array]
    """How far down and up another answer on one item could move the value."""
    freedom: float
    limits: tuple[float, float]

    def margins(self, tail: float = TAIL) -> tuple[Array, Array]:
        """From the value down and up to the ends, beyond each of which lies the chance `tail`."""
        t, found = -special.stdtrit(self.freedom, tail), []
        for side, pull, limit in zip((-1, 1), self.pulls, self.limits, strict=True):
            error = np.sqrt(self.variance + UNSEEN * pull**2)
            skewness = 2 * (side * self.skew + UNSEEN * pull**3) / np.maximum(error, TINY) ** 3
            # A gamma quantile after Wilson and Hilferty, in a form that does not divide by the skewness.
            step = t / 6 - skewness / 36
            root = 1 + skewness * step
            margin = UNSEEN * pull + error * 2 * step * (root**2 + root + 1)
            # The rule of three: so many such items could have been missed altogether.
            margin = np.maximum(margin, -np.log(2 * tail) * pull)
            found.append(np.minimum(margin, side * (limit - self.value)))
        return found[0], found[1]

    def ends(self) -> tuple[Array, Array]:
        down, up = self.margins()
        return self.value - down, self.value + up


def corrected_mean(
    people: Array,
    model: Array,
    corpus: Array,
    strata: Strata,
    limits: tuple[float, float] = (0, 1),
    whole: CorrectedMean | None = None,
) -> CorrectedMean:
    """From y and f on the sample, and the mean of f over the corpus. For a group, `whole` is the whole sample's.

    A model that is constant, or that goes against people, gives λ = 0 and so the people's own estimate.
    """
    chances = strata.chances
    share = 1 / chances / (1 / chances).sum()
    effective = 1 / (share @ share)
    seen, centre = people @ share, model @ share
    x, gap = model - centre[:, None], corpus - centre
    spread = x**2 @ share
    lent, towards = (BORROWED / effective * whole.spread, whole.slope) if whole else (0, 0)
    known = spread + lent
    slope = np.where(known > TINY, ((x * people) @ share + lent * towards) / np.maximum(known, TINY), 0).clip(
        0
    )
    along = x * ((slope > 0) / np.maximum(known, TINY))[:, None]
    weight, leverage = share * (1 + gap[:, None] * along), share * (1 + x * along)
    fitted = seen[:, None] + slope[:, None] * x
    terms = weight * (people - fitted) / np.sqrt(np.maximum(1 - leverage, TINY))
    # Without the leverage, an item that is nearly alone with its f would pull more than its part of the corpus.
    reach = weight * (1 - chances) / (1 + 1.5 * leverage)
    moves = [reach * (limit - fitted) for limit in limits]
    return CorrectedMean(
        np.clip(seen + slope * gap, *limits),
        slope,
        spread,
        strata.variance(terms),
        (terms * terms * terms) @ (1 - chances) ** 2,
        (-np.minimum(*moves).min(axis=1, initial=0), np.maximum(*moves).max(axis=1, initial=0)),
        max(effective - 1, 1),
        limits,
    )


def plain_mean(people: Array, strata: Strata, limits: tuple[float, float] = (0, 1)) -> CorrectedMean:
    """The same without a model."""
    return corrected_mean(people, np.zeros_like(people), np.zeros(len(people)), strata, limits)


def difference_ends(first: CorrectedMean, second: CorrectedMean, tail: float = TAIL) -> tuple[Array, Array]:
    """Of the second less the first, by Newcombe's way of combining two lopsided intervals."""
    (down1, up1), (down2, up2), value = first.margins(tail), second.margins(tail), second.value - first.value
    return value - np.hypot(up1, down2), value + np.hypot(down1, up2)
