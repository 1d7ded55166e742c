"""Ranges of characters, for all texts at once."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from agreement.stats.arrays import Array


@dataclass(frozen=True)
class Ranges:
    """One row per range. Its `owner` is a number from 0, such as that of an answer."""

    owner: Array
    start: Array
    end: Array

    def only(self, keep: Array) -> Self:
        return type(self)(self.owner[keep], self.start[keep], self.end[keep])

    def pooled(self, pool: Array) -> Self:
        """Handed from each owner to its pool."""
        return type(self)(pool[self.owner], self.start, self.end)

    def sizes(self, owners: int) -> Array:
        return np.bincount(self.owner, self.end - self.start, owners)

    def covered(self, more_than: Array | None = None) -> Self:
        """In order, the longest stretches that an owner's ranges cover at all, or more often than its number."""
        owner, offset, depth, _ = self._cuts()
        inside = depth > (0 if more_than is None else more_than[owner])
        edge = np.flatnonzero(np.diff(inside, prepend=False))
        return type(self)(owner[edge[::2]], offset[edge[::2]], offset[edge[1::2]])

    def overlaps(self) -> Array:
        """Per range: the characters that it shares with its owner's other ranges, summed over those."""
        _, offset, depth, cut = self._cuts()
        so_far = np.append(0, np.cumsum(np.maximum(depth[:-1] - 1, 0) * np.diff(offset)))
        return so_far[cut[len(self.owner) :]] - so_far[cut[: len(self.owner)]]

    def _cuts(self) -> tuple[Array, Array, Array, Array]:
        """Each owner's text cut at every boundary.

        Gives each cut's owner, its offset and how many ranges go on from it; and the cut of each start, then of
        each end.
        """
        owner, offset = np.tile(self.owner, 2), np.concatenate([self.start, self.end])
        width = offset.max(initial=0) + 1
        cuts, cut = np.unique(owner * width + offset, return_inverse=True)
        steps = np.bincount(cut, np.repeat([1, -1], len(self.owner))).astype(int)
        return *np.divmod(cuts, width), np.cumsum(steps), cut
