"""Simulated people with opinions. They have normal noise, habits and slips, which none of our models have."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from agreement import stats

Array = NDArray[Any]
Rng = np.random.Generator
SLIPS = 0.06
LARGE = 4000
"""People whose answers stand for the whole population's."""


def item_name(item: int) -> str:
    return f"i{item:04}"


def person_name(person: int) -> str:
    return f"p{person:04}"


def long_table(said: Array, seen: Array | None = None) -> tuple[list[str], list[str], list[str]]:
    """Items × people as columns. Truth values are votes."""
    item, person = np.nonzero(np.ones(said.shape) if seen is None else seen)
    values = np.where(said, "agree", "disagree") if said.dtype == bool else said.astype(str)
    return list(map(item_name, item)), list(map(person_name, person)), values[item, person].tolist()


def some(rng: Rng, items: int, people: int, each: int | Array) -> Array:
    """Who saw what, with `each` people on an item."""
    return rng.random((items, people)).argsort(axis=1) < np.reshape(each, (-1, 1))


def in_groups(*sizes: int, **known: Any) -> stats.Context:
    names = np.repeat(list("abcdefgh")[: len(sizes)], sizes).tolist()
    return stats.Context(groups={person_name(one): name for one, name in enumerate(names)}, **known)


@dataclass(frozen=True)
class Assertions:
    """Each has an appeal to everybody, and a pull along each dimension of people's views."""

    appeal: Array
    pull: Array

    @classmethod
    def draw(
        cls, rng: Rng, items: int, appeal: float = 0.8, pull: float = 0.7, dimensions: int = 1
    ) -> "Assertions":
        return cls(rng.normal(0.2, appeal, items), rng.normal(0, pull, (items, dimensions)))

    def liking(self, rng: Rng, views: int | Array, habit: float = 0.3) -> Array:
        """Items × people. `views` is people × dimensions, or a number of people with normal ones."""
        views = rng.normal(size=(views, self.pull.shape[1])) if isinstance(views, int) else views
        return self.appeal[:, None] + self.pull @ views.T + rng.normal(0, habit, len(views))

    def chances(self, habit: float = 0.3, mean_view: float = 0) -> Array:
        """The share that agrees in a population with normal views."""
        spread = np.sqrt(1 + habit**2 + (self.pull**2).sum(axis=1))
        return SLIPS / 2 + (1 - SLIPS) * ndtr((self.appeal + self.pull[:, 0] * mean_view) / spread)


def vote(rng: Rng, liking: Array) -> Array:
    return rng.random(liking.shape) < SLIPS / 2 + (1 - SLIPS) * ndtr(liking)


def rate(rng: Rng, liking: Array) -> Array:
    return np.clip(np.rint(3 + liking + rng.normal(0, 0.8, liking.shape)), 1, 5).astype(int)


def tuples_of(rng: Rng, items: int, passes: int = 8, topics: int = 1) -> Array:
    """Tuples of four, in which each item stands `passes` times. A topic is a run of neighbouring items."""
    by_topic = np.arange(items).reshape(topics, -1)
    return np.concatenate([rng.permuted(by_topic, axis=1).reshape(-1, 4) for _ in range(passes)])


def choose(rng: Rng, liking: Array, tuples: Array, each: int) -> tuple[Array, Array, Array, Array]:
    """`each` people answer every tuple: what they saw, their best, their worst, and who they are."""
    unit, person = np.nonzero(some(rng, len(tuples), liking.shape[1], each))
    shown, row = tuples[unit], np.arange(len(unit))
    felt = liking[shown, person[:, None]] + rng.normal(size=shown.shape)
    return shown, shown[row, felt.argmax(axis=1)], shown[row, felt.argmin(axis=1)], person


def named(answers: tuple[Array, Array, Array, Array]) -> tuple[Any, list[str], list[str], list[str]]:
    shown, best, worst, person = answers
    names = np.array([item_name(one) for one in range(shown.max() + 1)])
    return names[shown].tolist(), names[best].tolist(), names[worst].tolist(), list(map(person_name, person))


def counted(answers: tuple[Array, Array, Array, Array], items: int) -> Array:
    shown, best, worst, _ = answers
    return (np.bincount(best, minlength=items) - np.bincount(worst, minlength=items)) / np.bincount(
        shown.ravel()
    )
