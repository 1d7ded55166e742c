"""Intervals for coefficients of the form 1 − observed / expected disagreement.

Resampling alone knows only the kinds of item that occurred, so it gives ten agreeing items an interval of no
width, and it knows nothing of other annotators. `with_unseen` and `Crowd` make up for these two.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from agreement.stats.arrays import Array, divide
from agreement.stats.inference.bootstrap import DRAWS, Bootstrap
from agreement.stats.judgments import CodedJudgments

FIXED_CODERS = 5
"""Up to this many people are a team, and no sample of anything."""
CROWD = 30
"""From this many on, rare careless people are seldom missing altogether, and the interval holds for others."""
WORSE_THAN_SEEN = 1.5
"""Carelessness is rare and costly, so the worst of a sample tends to understate it."""


@dataclass(frozen=True)
class Unseen:
    """What one more item adds to the disagreement: observed and expected if it is disputed, expected if not."""

    disputed: float
    expected_if_disputed: float
    expected_if_agreed: float

    @classmethod
    def like(cls, shares: Array, to_all: Array, size: float) -> "Unseen":
        """From the labels' shares, their mean distances to all answers, and the answers per item."""
        chance, differing = float(shares @ to_all), shares * (1 - shares)
        if chance <= 0:
            return cls(2 / size, 1, 1)
        adds = 2 * to_all - chance
        return cls(
            max(2 / size * chance / differing.sum(), chance),
            chance + 2 / size * (differing @ adds / differing.sum() - chance),
            # Agreement on a rare label says the most, so labels are weighted by what they add.
            shares @ adds**2 / chance,
        )

    def against(self, expected: float) -> "Unseen":
        """For a coefficient whose expected disagreement one item does not move."""
        return Unseen(self.disputed, expected, expected)


@lru_cache(maxsize=8)
def _extra(seed: int, stream: int) -> tuple[Array, Array]:
    """Per draw, the weight of one more unit that is bad and of one that is good. Each draw has one of them."""
    quantiles = -np.log1p(-(np.arange(DRAWS // 2) + 0.5) / (DRAWS // 2))
    signed = np.append(0, np.random.default_rng([seed, stream]).permutation([*quantiles, *-quantiles]))
    return np.maximum(signed, 0), np.maximum(-signed, 0)


@lru_cache(maxsize=8)
def _weight_of(units: int, seed: int) -> Array:
    """Per draw, what all of the units weigh together, beside the one more."""
    return np.append(units, np.random.default_rng([seed, 0, 1]).standard_gamma(units, DRAWS))


def with_unseen(observed: Array, expected: Array, n: int, unseen: Unseen, seed: int) -> Array:
    """The coefficient and its draws, from mean disagreements over n items under a smooth bootstrap.

    Half of the draws get one more item that is disputed, and the others one on which all agree. For a plain
    share, that is the exact binomial interval in its mid-p form.
    """
    bad, good = _extra(seed, 1)
    more = bad * unseen.expected_if_disputed + good * unseen.expected_if_agreed
    seen = _weight_of(n, seed)
    return 1 - divide(seen * observed + bad * unseen.disputed, seen * expected + more)


@lru_cache(maxsize=1)
def _resampled(people: int, seed: int) -> Bootstrap:
    """One report asks for the same draws for each of its topics and targets."""
    return Bootstrap(people, seed + 1, smooth=True)


class Crowd:
    """How a figure would vary with other people, beyond what other items already show."""

    def __init__(self, table: CodedJudgments, seed: int) -> None:
        who, work = table.annotator, np.bincount(table.annotator)
        self.who, self.seed, self.work = (np.cumsum(work > 0) - 1)[who], seed, work[work > 0]
        self.size = 0.0 if table.anonymous or not len(who) else len(who) ** 2 / float(work @ work)
        """Kish's effective number of people, which is smaller where a few did most of the work."""
        self.sampled = round(self.size) > FIXED_CODERS

    def influence(self, effect: Array) -> Array:
        """What each person adds to a figure, from what leaving out each answer would change.

        Their sums of squares hold the noise of single answers too, which belongs to the items. It is taken
        out, as in two-way clustering (Cameron, Gelbach and Miller 2011).
        """
        effect = effect - effect.mean()
        own = -np.bincount(self.who, effect)
        between, noise = float(own @ own), float(effect @ effect)
        return own * np.sqrt(1 - noise / between) if self.sampled and between > noise else own * 0

    def widen(self, draws: Array, effect: Array) -> Array:
        """A coefficient's draws with people resampled too, and one more like the worst or the best of them."""
        own, (bad, good) = self.influence(effect), _extra(self.seed, 2)
        if not own.any():
            return draws
        moved = (
            draws
            + _resampled(len(self.work), self.seed).totals(own)
            + WORSE_THAN_SEEN * bad * own.min()
            + good * own.max()
        )
        return np.append(draws[0], np.minimum(moved[1:], 1))


@dataclass(frozen=True)
class Effects:
    """Mean disagreements, and for each answer what leaving it out would change in them, to first order."""

    observed: float
    chance: float
    on_observed: Array
    on_chance: Array

    @classmethod
    def of(cls, own: Array, on_item: Array, to_all: Array, size: Array) -> "Effects":
        """From each answer's mean distance to the others on its item, among all on it, and to all answers."""
        observed, chance, pair = own.mean(), to_all.mean(), size == 2
        kept = (size * on_item - 2 * (size - 1) * own) / np.maximum(size - 2, 1)
        on_observed = np.where(pair, 2 * (observed - own), kept + observed)
        on_chance = 2 * (chance - to_all)
        # Where only two answered, the other person's answer drops out as well.
        on_chance[pair] = np.repeat(on_chance[pair].reshape(-1, 2).sum(axis=1), 2)
        return cls(observed, chance, on_observed / len(own), on_chance / len(own))

    def on_coefficient(self, expected: float | None = None, slope: float = 1) -> Array:
        """On 1 − observed / expected. `slope` says how the expected disagreement moves with that by chance."""
        expected = self.chance if expected is None else expected
        return (self.observed / expected * slope * self.on_chance - self.on_observed) / expected
