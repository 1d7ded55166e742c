"""Simulated annotators, who follow none of our models.

Each item has a place in a plane, and each label a direction. People see the place through heavy-tailed noise
and choose the nearest direction, so items vary in ambiguity and errors on one item go together. Ratings cut one
such line into five points. People of a crowd differ in noise and in leaning, and a tenth click at random.
"""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

import numpy as np
from scipy.optimize import brentq

from agreement import stats
from agreement.stats.arrays import Array
from agreement.stats.results import Figure, ReportData

CUTS = (-1.1, -0.4, 0.3, 1.2)
MANY = 60_000


@dataclass(frozen=True)
class Design:
    """`each` of the `people` answer an item. With `alpha` None, the `noise` is given instead."""

    items: int
    people: int = 2
    each: int = 2
    alpha: float | None = 0.7
    noise: float = 0.3
    level: str = "nominal"
    labels: int = 3
    skew: float = 0.0
    """Moves the items towards the first label."""
    crowd: bool = False

    @property
    def question(self) -> stats.Question:
        count = self.labels if self.level == "nominal" else len(CUTS) + 1
        return stats.Question("label", self.level, [str(code) for code in range(count)])

    def draw(self, rng: np.random.Generator, harder: Any = 1.0, careless: int = 0) -> "Study":
        """`harder` multiplies the noise by item. The first `careless` people click at random."""
        place = rng.normal(size=(self.items, 2)) + np.array([self.skew, 0])
        who = np.argsort(rng.random((self.items, self.people)), axis=1)[:, : self.each]
        return Study(self, who, self.answers(rng, place, who, harder, careless), place)

    def answers(
        self, rng: np.random.Generator, place: Array, who: Array, harder: Any = 1.0, careless: int = 0
    ) -> Array:
        people = who.max() + 1
        noise, leaning = np.full(people, noise_of(self)), np.zeros((people, 2))
        clicks = np.arange(people) < careless
        if self.crowd:
            noise, leaning = noise * rng.lognormal(0, 0.4, people), rng.normal(0, 0.15, (people, 2))
            clicks |= rng.random(people) < 0.1
        spread = noise[who] * np.reshape(harder, (-1, 1))
        seen = place[:, None] + leaning[who] + spread[..., None] * rng.standard_t(4, (*who.shape, 2))
        return np.where(clicks[who], rng.integers(len(self.question.labels), size=who.shape), self.read(seen))

    def read(self, seen: Array) -> Array:
        if self.level != "nominal":
            return np.searchsorted(CUTS, seen[..., 0])
        turns = np.arctan2(seen[..., 1], seen[..., 0]) / (2 * np.pi)
        return np.round(turns * self.labels).astype(int) % self.labels

    def endless(self) -> Array:
        """Pairs of answers on very many items, each by people of its own."""
        rng = np.random.default_rng(1)
        place = rng.normal(size=(MANY, 2)) + np.array([self.skew, 0])
        return self.answers(rng, place, np.arange(2 * MANY).reshape(-1, 2))


@dataclass(frozen=True)
class Study:
    design: Design
    who: Array
    said: Array
    place: Array

    @cached_property
    def columns(self) -> tuple[list[str], list[str], list[str]]:
        items = [f"i{item:05}" for item in range(len(self.who)) for _ in range(self.design.each)]
        return items, [f"p{one:03}" for one in self.who.ravel()], list(map(str, self.said.ravel()))

    def alpha(self) -> Figure:
        return stats.krippendorff_alpha(*self.columns, self.design.question)

    def report(self, **options: Any) -> ReportData:
        return stats.labels_report(*self.columns, questions=[self.design.question], **options)


def alpha_of(pairs: Array, level: str = "nominal") -> float:
    """By its definition, for so many pairs of answers that the sample's size plays no part."""
    shares = np.bincount(pairs.ravel()) / pairs.size
    if level == "nominal":
        return 1 - np.mean(pairs[:, 0] != pairs[:, 1]) / (1 - shares @ shares)
    points = (np.cumsum(shares) - shares / 2)[pairs] if level == "ordinal" else pairs
    return 1 - np.mean((points[:, 0] - points[:, 1]) ** 2) / (2 * points.var())


def noise_of(design: Design) -> float:
    return design.noise if design.alpha is None else _noise_for(replace(design, items=0, people=0, each=0))


@cache
def _noise_for(design: Design) -> float:
    def off(noise: float) -> float:
        return alpha_of(replace(design, alpha=None, noise=noise).endless(), design.level) - design.alpha

    return brentq(off, 0.001, 5, xtol=0.001)


@cache
def truths(design: Design) -> dict[str, float]:
    """The figures of an endless study."""
    pairs = design.endless()
    same, rare = pairs[:, 0] == pairs[:, 1], pairs == 1
    shares = np.bincount(pairs.ravel()) / pairs.size
    return {
        "krippendorff_alpha": alpha_of(pairs, design.level),
        "percent_agreement": same.mean(),
        "fleiss_kappa": alpha_of(pairs),
        "cohen_kappa": alpha_of(pairs),
        "cohen_kappa_quadratic": alpha_of(pairs, "interval"),
        "bennett_s": 1 - (1 - same.mean()) / (1 - 1 / len(shares)),
        "gwet_ac1": 1 - (1 - same.mean()) / (1 - (1 - shares @ shares) / (len(shares) - 1)),
        "mean": pairs.mean() + 0.0,
        "label_alpha": alpha_of(rare.astype(int)),
        "specific_agreement": rare.all(axis=1).mean() / rare.mean(),
    }
