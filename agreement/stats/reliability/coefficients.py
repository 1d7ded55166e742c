"""Agreement among any number of annotators, from label counts per unit."""

from collections.abc import Iterator
from functools import cached_property
from typing import Final

import numpy as np
from scipy import sparse

from agreement.stats.arrays import Array, crosstab, divide, row_of_cells, with_cells
from agreement.stats.figures import from_draws, undefined
from agreement.stats.inference.bootstrap import Bootstrap
from agreement.stats.inference.intervals import CROWD, Crowd, Effects, Unseen, with_unseen
from agreement.stats.judgments import CodedJudgments, Column, Question, Values, encode_judgments
from agreement.stats.libraries import alpha_from_library, kappa_from_library
from agreement.stats.reliability.distances import NOMINAL, Distance, for_level
from agreement.stats.results import Figure, Measures

MOST_LABELS_RESAMPLED = 500
NO_PAIRS = "No item has answers from two annotators."
ONE_LABEL = "All answers are the same, so agreement cannot be told apart from chance."
UNUSED = "Nobody gave this label to an item with two or more answers."


class LabelCounts:
    """The answers on units that have two or more, which are all that agreement can be measured on."""

    def __init__(self, judgments: CodedJudgments, seed: int = 0, distance: Distance | None = None) -> None:
        sizes = np.bincount(judgments.item, minlength=len(judgments.items))
        self.table = judgments.only(sizes[judgments.item] > 1)
        self.seed = seed
        self.item = np.flatnonzero(sizes > 1)
        self.unit = (np.cumsum(sizes > 1) - 1)[self.table.item]
        self.size = sizes[self.item].astype(float)
        self.n = len(self.item)
        self.counts = crosstab(self.unit, self.table.value, (self.n, len(judgments.labels)))
        self.totals = np.bincount(self.table.value, minlength=len(judgments.labels)).astype(float)
        self.distance, self.usual_distance = distance or for_level(judgments, self.totals), distance is None
        self._effects: dict[Distance, Effects] = {}
        self._to_all: dict[Distance, Array] = {}
        self.reason = NO_PAIRS if not self.n else ONE_LABEL if np.count_nonzero(self.totals) < 2 else None

    @cached_property
    def bootstrap(self) -> Bootstrap:
        keys = np.random.default_rng(0).integers(2**63, size=self.counts.shape[1], dtype=np.uint64)
        return Bootstrap(self.n, self.seed, patterns=self.counts.astype(np.uint64) @ keys, smooth=True)

    @cached_property
    def crowd(self) -> Crowd:
        return Crowd(self.table, self.seed)

    @cached_property
    def chance(self) -> float:
        """The mean distance between two answers taken from anywhere."""
        return float(self.totals @ self.distance.to_all(self.totals)) / len(self.table) ** 2

    @cached_property
    def cell(self) -> Array:
        """Where each answer is counted, among the stored cells of `counts`."""
        width = self.counts.shape[1]
        cells = row_of_cells(self.counts) * width + self.counts.indices
        return np.searchsorted(cells, self.unit * width + self.table.value)

    def disagreement(self, distance: Distance) -> Array:
        """Per unit: the distance between its answers, summed over ordered pairs."""
        return np.bincount(row_of_cells(self.counts), self.counts.data * distance.within(self.counts), self.n)

    def by_chance(self, distance: Distance) -> Array:
        """The mean distance between two answers taken from anywhere: observed, then per draw."""
        answers = self.bootstrap.totals(self.size)
        if len(self.totals) <= MOST_LABELS_RESAMPLED:
            shares = self.bootstrap.totals(self.counts) / answers[:, None]
            return ((shares @ distance.matrix(len(self.totals))) * shares).sum(axis=1)
        # With this many values there are many answers, and the first-order change is all but exact.
        to_all = self.to_all(distance)
        linear = self.bootstrap.totals(self.counts @ to_all) / answers
        return 2 * linear - linear[0]

    def to_all(self, distance: Distance) -> Array:
        """Per label: its mean distance to all answers."""
        if distance not in self._to_all:
            self._to_all[distance] = distance.to_all(self.totals / len(self.table))
        return self._to_all[distance]

    def to_others(self, distance: Distance) -> Array:
        """Per answer: its mean distance to the others on its unit."""
        return distance.within(self.counts)[self.cell] / (self.size[self.unit] - 1)

    def effects(self, distance: Distance) -> Effects:
        if distance not in self._effects:
            own, to_all = self.to_others(distance), self.to_all(distance)
            on_item = (np.bincount(self.unit, own) / self.size)[self.unit]
            self._effects[distance] = Effects.of(own, on_item, to_all[self.table.value], self.size[self.unit])
        return self._effects[distance]

    def unseen(self, distance: Distance) -> Unseen:
        return Unseen.like(self.totals / len(self.table), self.to_all(distance), self.size.mean())

    @cached_property
    def alpha_by_items(self) -> Array:
        """Krippendorff's α = 1 − observed / expected disagreement (Krippendorff 2011), and its draws."""
        answers = self.bootstrap.totals(self.size)
        observed = self.bootstrap.totals(self.disagreement(self.distance) / (self.size - 1)) / answers
        expected = self.by_chance(self.distance) * answers / (answers - 1)
        return with_unseen(observed, expected, self.n, self.unseen(self.distance), self.seed)

    def alpha(self) -> Figure:
        if self.reason:
            return undefined(self.reason, self.n)
        draws, table = self.alpha_by_items, self.table
        if self.crowd.sampled:
            draws = self.crowd.widen(draws, self.effects(self.distance).on_coefficient())
        given = alpha_from_library(self.counts, table.level, table.points) if self.usual_distance else None
        return _around(given, draws, self.n)

    def with_scope(self, alpha: Figure) -> Figure:
        """α with whom its interval `holds_for`, and the interval that other items alone would give."""
        if self.reason:
            return alpha
        found = from_draws(self.alpha_by_items, self.n)
        people: Final = "a_crowd" if round(self.crowd.size) >= CROWD else "these_annotators"
        return alpha | {"holds_for": people, "low_by_items": found["low"], "high_by_items": found["high"]}

    def bare_alpha(self) -> float:
        if self.reason:
            return np.nan
        observed = (self.disagreement(self.distance) / (self.size - 1)).sum()
        return 1 - (self.size.sum() - 1) * observed / (self.totals @ self.distance.to_all(self.totals))

    def measures(self) -> Measures:
        """α, and the coefficients that ask only whether two answers are the same."""
        names = ("percent_agreement", "fleiss_kappa", "scott_pi", "bennett_s", "gwet_ac1")
        found = {"krippendorff_alpha": self.alpha(), **{name: undefined(NO_PAIRS) for name in names}}
        if not self.n:
            return found
        differing = self.bootstrap.totals(self.disagreement(NOMINAL) / (self.size * (self.size - 1)))
        differing /= self.bootstrap.totals(np.ones(self.n))
        chance, labels, unseen = self.by_chance(NOMINAL), len(self.totals), self.unseen(NOMINAL)
        for name, expected, slope in (
            ("percent_agreement", np.ones_like(chance), 0),
            ("fleiss_kappa", chance * (self.reason is None), 1),
            ("bennett_s", np.full_like(chance, 1 - 1 / labels), 0),
            ("gwet_ac1", 1 - divide(chance, labels - 1), -1 / max(labels - 1, 1)),
        ):
            if not expected[0] > 0:
                found[name] = undefined(ONE_LABEL, self.n)
                continue
            kappa = name == "fleiss_kappa"
            more = unseen if kappa else unseen.against(expected[0])
            draws = with_unseen(differing, expected, self.n, more, self.seed)
            if self.crowd.sampled:
                draws = self.crowd.widen(draws, self.effects(NOMINAL).on_coefficient(expected[0], slope))
            draws = np.maximum(draws, 0) if name == "percent_agreement" else draws
            found[name] = _around(
                kappa_from_library(self.counts, self.size) if kappa else None, draws, self.n
            )
        found["scott_pi"] = (
            found["fleiss_kappa"].copy()
            if self.size.max() == 2
            else undefined("Scott's π is for two answers per item. Fleiss' κ extends it to more.", self.n)
        )
        return found

    def warnings(self) -> Iterator[str]:
        if repeats := self.table.repeats:
            yield f"Earlier answers left out because the annotator answered the item again: {repeats:,}."
        if self.n and self.size.min() != self.size.max():
            yield (
                f"Items have unequal numbers of answers ({self.size.min():.0f} to {self.size.max():.0f}), so "
                "Fleiss' κ averages the pair agreement of each item."
            )

    def per_label(self) -> dict[str, Measures]:
        """Each label against all others taken together."""
        labels, counts = self.table.labels, self.counts
        names = ("krippendorff_alpha", "fleiss_kappa", "specific_agreement")
        if not self.n:
            return {label: {name: undefined(NO_PAIRS) for name in names} for label in labels}
        size = self.size[row_of_cells(counts)]
        split = counts.data * (size - counts.data) / (size - 1)

        def total(cells: Array) -> Array:
            return self.bootstrap.totals(with_cells(counts, cells))

        answers = self.bootstrap.totals(self.size)
        shares, apart = total(counts.data) / answers[:, None], 2 * total(split) / answers[:, None]
        per_unit = 2 * total(split / size) / self.bootstrap.totals(np.ones(self.n))[:, None]
        found, each = {}, self.size.mean()
        for code, label in enumerate(labels):
            share, chance = shares[:, code], 2 * shares[:, code] * (1 - shares[:, code])
            if not self.totals[code]:
                found[label] = {name: undefined(UNUSED, self.n) for name in names}
                continue
            both = np.array([share[0], 1 - share[0]])
            unseen = Unseen.like(both, both[::-1], each)
            sides = (
                (apart[:, code], chance * answers / (answers - 1), unseen),
                (per_unit[:, code], chance, unseen),
                (apart[:, code], 2 * share, Unseen(unseen.disputed, max(unseen.disputed, 2 * share[0]), 2)),
            )
            draws = [
                with_unseen(observed, wanted, self.n, more, self.seed) for observed, wanted, more in sides
            ]
            if self.crowd.sampled and not self.reason:
                draws = list(map(self.crowd.widen, draws, self._effects_on_label(code)))
            draws[2] = np.maximum(draws[2], 0)
            found[label] = {name: from_draws(one, self.n) for name, one in zip(names, draws, strict=True)}
            if self.reason:
                found[label] |= {name: undefined(ONE_LABEL, self.n) for name in names[:2]}
        return found

    def _effects_on_label(self, code: int) -> tuple[Array, Array, Array]:
        """What leaving out each answer would change in one label's α, κ and specific agreement."""
        gave, size = self.table.value == code, self.size[self.unit]
        given, share = np.bincount(self.unit, gave)[self.unit], gave.mean()
        own = np.where(gave, size - given, given) / (size - 1)
        on_item = 2 * given * (size - given) / (size * (size - 1))
        on_alpha = Effects.of(own, on_item, np.where(gave, 1 - share, share), size).on_coefficient()
        return on_alpha, on_alpha, Effects.of(own, on_item, gave + share, size).on_coefficient()

    def coincidences(self) -> Array:
        """Labels × labels: how often two answers on one unit meet, each answer counting once in all."""
        weighted = sparse.diags_array(1 / (self.size - 1)) @ self.counts
        return np.maximum((self.counts.T @ weighted).toarray() - np.diag(weighted.sum(axis=0)), 0)


def _around(given: tuple[float, str] | None, draws: Array, n: int) -> Figure:
    """The figure, with a library's value and name where those were `given`."""
    if not given:
        return from_draws(draws, n)
    return from_draws(np.append(given[0], draws[1:]), n) | {"library": given[1]}


def krippendorff_alpha(
    items: Column, annotators: Column, values: Values, question: Question | None = None, seed: int = 0
) -> Figure:
    """α = 1 − observed / expected disagreement, at the `question`'s level. The `seed` fixes its 95% interval.

    >>> krippendorff_alpha(["a", "a", "b", "b"], ["ann", "bo", "ann", "bo"], ["yes", "yes", "no", "no"])["value"]
    1.0
    """
    return LabelCounts(encode_judgments(items, annotators, values, question), seed).alpha()
