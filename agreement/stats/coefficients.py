"""Agreement among any number of annotators, from label counts per unit."""

from functools import cached_property

import numpy as np
from scipy import sparse

from .bootstrap import Bootstrap
from .distances import NOMINAL, Distance, for_level
from .figures import Array, Json, divide, from_draws, undefined
from .judgments import Column, Judgments, Question, Values, crosstab, encode_judgments, row_of_cells

MOST_LABELS_RESAMPLED = 500
NO_PAIRS = "No item has answers from two annotators."
ONE_LABEL = "All answers are the same, so agreement cannot be told apart from chance."


class Tally:
    """The answers on units that have two or more, which are all that agreement can be measured on."""

    def __init__(self, judgments: Judgments, seed: int = 0, distance: Distance | None = None) -> None:
        sizes = np.bincount(judgments.item, minlength=len(judgments.items))
        self.table = judgments.only(sizes[judgments.item] > 1)
        self.seed = seed
        self.item = np.flatnonzero(sizes > 1)
        self.unit = (np.cumsum(sizes > 1) - 1)[self.table.item]
        self.size = sizes[self.item].astype(float)
        self.n = len(self.item)
        self.counts = crosstab(self.unit, self.table.value, (self.n, len(judgments.labels)))
        self.totals = np.bincount(self.table.value, minlength=len(judgments.labels)).astype(float)
        self.distance = distance or for_level(judgments, self.totals)
        self.reason = NO_PAIRS if not self.n else ONE_LABEL if np.count_nonzero(self.totals) < 2 else None

    @cached_property
    def bootstrap(self) -> Bootstrap:
        keys = np.random.default_rng(0).integers(2**63, size=self.counts.shape[1], dtype=np.uint64)
        return Bootstrap(self.n, self.seed, patterns=self.counts.astype(np.uint64) @ keys)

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
        to_all = distance.to_all(self.totals / answers[0])
        linear = self.bootstrap.totals(self.counts @ to_all) / answers
        return 2 * linear - linear[0]

    def alpha(self) -> Json:
        """Krippendorff's α = 1 − observed / expected disagreement (Krippendorff 2011)."""
        if self.reason:
            return undefined(self.reason, self.n)
        answers = self.bootstrap.totals(self.size)
        observed = self.bootstrap.totals(self.disagreement(self.distance) / (self.size - 1)) / answers
        expected = self.by_chance(self.distance) * answers / (answers - 1)
        return from_draws(1 - divide(observed, expected), self.n)

    def bare_alpha(self) -> float:
        if self.reason:
            return np.nan
        observed = (self.disagreement(self.distance) / (self.size - 1)).sum()
        return 1 - (self.size.sum() - 1) * observed / (self.totals @ self.distance.to_all(self.totals))

    def measures(self) -> Json:
        """α, and the coefficients that ask only whether two answers are the same."""
        names = ("percent_agreement", "fleiss_kappa", "scott_pi", "bennett_s", "gwet_ac1")
        found = {"krippendorff_alpha": self.alpha(), **{name: undefined(NO_PAIRS) for name in names}}
        if not self.n:
            return found
        differing = self.bootstrap.totals(self.disagreement(NOMINAL) / (self.size * (self.size - 1)))
        differing /= self.bootstrap.totals(np.ones(self.n))
        chance, labels = self.by_chance(NOMINAL), len(self.totals)
        found["percent_agreement"] = from_draws(1 - differing, self.n)
        for name, expected in (
            ("fleiss_kappa", chance * (self.reason is None)),
            ("bennett_s", 1 - 1 / labels),
            ("gwet_ac1", 1 - divide(chance, labels - 1)),
        ):
            found[name] = from_draws(1 - divide(differing, expected), self.n, ONE_LABEL)
        found["scott_pi"] = (
            dict(found["fleiss_kappa"])
            if self.size.max() == 2
            else undefined("Scott's π is for two answers per item. Fleiss' κ extends it to more.", self.n)
        )
        return found

    def warnings(self) -> list[str]:
        if not self.n or self.size.min() == self.size.max():
            return []
        return [
            f"Items have unequal numbers of answers ({self.size.min():.0f} to {self.size.max():.0f}), so "
            "Fleiss' κ averages the pair agreement of each item."
        ]

    def per_label(self) -> Json:
        """Each label against all others taken together."""
        labels, counts = self.table.labels, self.counts
        if not self.n:
            names = ("krippendorff_alpha", "fleiss_kappa", "specific_agreement")
            return {label: {name: undefined(NO_PAIRS) for name in names} for label in labels}
        size = self.size[row_of_cells(counts)]
        split = counts.data * (size - counts.data) / (size - 1)

        def total(cells: Array) -> Array:
            return self.bootstrap.totals(
                sparse.csr_array((cells, counts.indices, counts.indptr), counts.shape)
            )

        used, apart = total(counts.data), total(split)
        answers = used.sum(axis=1, keepdims=True)
        units = self.bootstrap.totals(np.ones(self.n))[:, None]
        draws = {
            "krippendorff_alpha": 1 - divide((answers - 1) * apart, used * (answers - used)),
            "fleiss_kappa": 1 - divide(total(split / size) / units * answers**2, used * (answers - used)),
            "specific_agreement": 1 - divide(apart, used),
        }
        unused = "Nobody gave this label to an item with two or more answers."
        return {
            label: {
                name: from_draws(values[:, code], self.n, ONE_LABEL if self.totals[code] else unused)
                for name, values in draws.items()
            }
            for code, label in enumerate(labels)
        }

    def coincidences(self) -> Array:
        """Labels × labels: how often two answers on one unit meet, each answer counting once in all."""
        weighted = sparse.diags_array(1 / (self.size - 1)) @ self.counts
        return np.maximum((self.counts.T @ weighted).toarray() - np.diag(weighted.sum(axis=0)), 0)


def krippendorff_alpha(
    items: Column, annotators: Column, values: Values, question: Question | None = None, seed: int = 0
) -> Json:
    """α with its 95% interval, without the rest of a report."""
    return Tally(encode_judgments(items, annotators, values, question), seed).alpha()
