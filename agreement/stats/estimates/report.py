"""A corpus's estimates, overall and by group, from a labelled sample and a tally of the model's labels."""

from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from agreement.stats.arrays import Array
from agreement.stats.estimates.intervals import (
    TAIL,
    CorrectedMean,
    Strata,
    corrected_mean,
    difference_ends,
    plain_mean,
)
from agreement.stats.estimates.results import (
    AltTest,
    CorpusEstimates,
    Estimated,
    GroupDifference,
    GroupEstimates,
)
from agreement.stats.estimates.tally import CorpusTally
from agreement.stats.figures import figure, undefined
from agreement.stats.results import Figure

FEWEST = 5
MOST_COMPARED = 12
MOST_UNREACHED = 0.05
"""The share of a group's items that may lie in strata where none of them was labelled."""
UNLIKELY = 1e-4
NO_VALUE = "(none)"
NO_PREDICTION = "The model has labelled none of these items."


@dataclass(frozen=True)
class JudgedSample:
    """A row for each sampled item that people have labelled, with the columns of `Outcomes`."""

    people: Array
    """The mean of the item's answers, and NaN where none of them says anything about the column."""
    model: Array
    """NaN for an item that it left unanswered."""
    groups: list[str]
    strata: Array
    judgments: int
    unusable: str = ""
    """Why the model must not be used, if that is known already."""


class Fits(NamedTuple):
    corrected: CorrectedMean
    alone: CorrectedMean
    n: int


def estimate_corpus(
    sample: JudgedSample, tally: CorpusTally, alt_test: AltTest, grouped: bool = False, in_time: bool = False
) -> CorpusEstimates:
    """Groups `in_time` are compared with the one before, and others all with each other."""
    corpus = _Estimating(sample, tally)
    whole = corpus.part(None)
    names = sorted(tally.groups, key=_in_order) if grouped else []
    groups = {name: corpus.part(name) for name in names}
    differences, warnings = corpus.differences(groups, in_time), corpus.warnings()
    if thin := [name or NO_VALUE for name in names if not corpus.fits[name]]:
        warnings.append(
            f"Groups with too few labelled items for an estimate: {len(thin):,} of {len(names):,}, such as "
            f"“{thin[0]}”. Label more items, or choose wider groups."
        )
    if not in_time and sum(bool(corpus.fits[name]) for name in names if name) > MOST_COMPARED:
        warnings.append(f"Only the {MOST_COMPARED} groups with the most labelled items are compared.")
    return {
        **whole,
        "judgments": sample.judgments,
        "predicted": int(tally.answered.sum()),
        "model_used": corpus.uses_model,
        "groups": {name or NO_VALUE: one for name, one in groups.items()},
        "differences": differences,
        "alt_test": alt_test,
        "warnings": warnings,
    }


def _in_order(name: str) -> tuple[bool, int, str]:
    return not name, len(name) if name.isdecimal() else 0, name


class _Estimating:
    def __init__(self, sample: JudgedSample, tally: CorpusTally) -> None:
        self.sample, self.tally, self.columns = sample, tally, tally.outcomes.columns
        self.sizes, self.answered = tally.sizes.sum(axis=0), ~np.isnan(sample.model[:, 0])
        self.group = np.array([tally.groups[name] for name in sample.groups], dtype=int)
        self.items, self.predicted = int(self.sizes.sum()), int(tally.answered.sum())
        self.usual = tally.sums.sum(axis=0) / max(self.predicted, 1)
        """What stands in for the model where it is silent, in the sample and the corpus alike."""
        self.model = np.where(self.answered[:, None], sample.model, self.usual)
        self.unusable = sample.unusable
        if not self.unusable and self._unlike(
            self.answered[:, None], np.array([self.predicted / self.items])
        ):
            self.unusable = (
                f"The model has labelled {self.answered.sum():,} of the {len(self.answered):,} sampled items, "
                f"but {self.predicted:,} of all {self.items:,}. It must treat both alike, so let it label "
                "every item."
            )
        self.uses_model = bool(self.predicted) and not self.unusable
        self.fits: dict[str | None, dict[str | None, Fits]] = {}

    def _unlike(self, values: Array, corpus: Array) -> bool:
        """Whether a random sample would hardly ever be so far from these shares of the corpus."""
        strata = Strata.counted(self.sample.strata, self.sizes)
        if _too_thin(strata, self.sizes):
            return False
        seen = plain_mean(values.T.astype(float), strata)
        down, up = seen.margins(UNLIKELY / max(len(corpus), 1))
        return bool(((corpus < seen.value - down - 1e-9) | (corpus > seen.value + up + 1e-9)).any())

    def part(self, name: str | None) -> GroupEstimates:
        """Of one group, or with None of the whole corpus, which must come first."""
        tally = self.tally
        rows = slice(None) if name is None else [tally.groups[name]]
        sizes, answered, sums = (one[rows].sum(axis=0) for one in (tally.sizes, tally.answered, tally.sums))
        inside = np.full(len(self.group), True) if name is None else self.group == tally.groups[name]
        corpus = (sums + (sizes.sum() - answered) * self.usual) / sizes.sum()
        self.fits[name], entries = {}, {}
        for place, column in enumerate(self.columns):
            fits = self._fit(place, inside, sizes, corpus[[place]], self.fits[None].get(column))
            alone = figure(sums[place] / answered, answered) if answered else undefined(NO_PREDICTION)
            entries[column] = _entry(fits, alone, int(inside.sum()), self.uses_model)
            if not isinstance(fits, str):
                self.fits[name][column] = fits
        return {
            "items": int(sizes.sum()),
            "sampled": int(inside.sum()),
            "shares": {label: entry for label, entry in entries.items() if label is not None},
            "mean": entries.get(None),
        }

    def _fit(self, place: int, inside: Array, sizes: Array, corpus: Array, whole: Fits | None) -> Fits | str:
        known, column = ~np.isnan(self.sample.people[:, place]), self.columns[place]
        strata = Strata.counted(self.sample.strata[known], self.sizes).only(inside[known])
        if reason := _too_thin(strata, sizes):
            return reason
        limits = self.tally.outcomes.limits(column)
        people, model = (one[known & inside, place][None] for one in (self.sample.people, self.model))
        corrected = alone = plain_mean(people, strata, limits)
        # The mean is that of the items which get a rating, and the model does not know which those are.
        if self.uses_model and (column is not None or known.all()):
            corrected = corrected_mean(people, model, corpus, strata, limits, whole and whole.corrected)
        return Fits(corrected, alone, len(strata.of))

    def differences(self, groups: dict[str, GroupEstimates], in_time: bool) -> list[GroupDifference]:
        names = [name for name in groups if name and self.fits[name]]
        if in_time:
            pairs = [*pairwise(names), *([(names[0], names[-1])] if len(names) > 2 else [])]
        else:
            largest = sorted(names, key=lambda name: -groups[name]["sampled"])[:MOST_COMPARED]
            pairs = list(combinations([name for name in names if name in largest], 2))
        # Where two shares add up to 1, their differences are one claim.
        mirrored = len(self.columns) == 2 and np.allclose(self.sample.people.sum(axis=1), 1)
        tail = TAIL / max(len(pairs) * (len(self.columns) - mirrored), 1)
        return [
            self._difference(first, second, column, groups, tail)
            for first, second in pairs
            for column in self.columns
            if column in self.fits[first] and column in self.fits[second]
        ]

    def _difference(
        self, first: str, second: str, column: str | None, groups: dict[str, GroupEstimates], tail: float
    ) -> GroupDifference:
        one, other = self.fits[first][column], self.fits[second][column]
        entries = (
            groups[name]["mean"] if column is None else groups[name]["shares"][column]
            for name in (first, second)
        )
        before, after = (entry["model_alone"] for entry in entries if entry)
        alone = undefined(NO_PREDICTION)
        if before["value"] is not None and after["value"] is not None:
            alone = figure(after["value"] - before["value"], before["n"] + after["n"])
        low, high = difference_ends(one.corrected, other.corrected, tail)

        def between(earlier: CorrectedMean, later: CorrectedMean) -> Figure:
            ends = difference_ends(earlier, later)
            return figure(later.value[0] - earlier.value[0], one.n + other.n, ends[0][0], ends[1][0])

        return {
            "first": first,
            "second": second,
            "label": column,
            "estimate": between(one.corrected, other.corrected),
            "people_alone": between(one.alone, other.alone),
            "model_alone": alone,
            "clear": bool(low[0] > 0 or high[0] < 0),
        }

    def warnings(self) -> list[str]:
        found, shares = [], len(self.tally.outcomes.shown)
        if self.unusable:
            found.append(f"These estimates rest on people's labels alone. {self.unusable}")
        elif self.predicted and self._unlike(self.model[:, :shares], self.usual[:shares]):
            found.append(
                "The model's labels on the sample are unlike those on the corpus. If the items were not drawn "
                "at random, or the model has learned from them, these intervals do not hold."
            )
        if strange := self.tally.strange:
            listed = ", ".join(f"“{value[:40]}” ({times:,})" for value, times in strange.most_common(5))
            found.append(
                f"The model gave values that are none of the labels, and count as unanswered: {listed}."
            )
        if self.uses_model and (silent := self.items - self.predicted):
            found.append(
                f"The model left {silent:,} of {self.items:,} items unanswered. The estimates include them, "
                "by what people said of those in the sample."
            )
        people = self.sample.people[:, :shares]
        if self.fits[None] and not self.tally.outcomes.multiple and (people == 1).all(axis=0).any():
            only = self.columns[int((people == 1).all(axis=0).argmax())]
            found.append(
                f"People gave every sampled item the label “{only}”. The intervals show how common others "
                "could still be."
            )
        return found


def _too_thin(strata: Strata, sizes: Array) -> str:
    """Why these labelled items cannot stand for a part of the corpus with these `sizes` by stratum, if so."""
    n, labelled = len(strata.of), np.bincount(strata.of, minlength=len(sizes))
    if n < min(FEWEST, sizes.sum()):
        return f"People have labelled {n or 'none'} of these items, and an estimate takes {FEWEST}."
    unreached, in_group = sizes[labelled == 0].sum(), sizes.sum() < strata.sizes.sum()
    if unreached > in_group * MOST_UNREACHED * sizes.sum():
        return f"{unreached:,} of these items lie in strata where people have labelled none of them."
    return ""


def _entry(fits: Fits | str, model_alone: Figure, sampled: int, uses_model: bool) -> Estimated:
    if isinstance(fits, str):
        none = undefined(fits, sampled)
        return {"estimate": none, "people_alone": none.copy(), "model_alone": model_alone, "worth": None}
    (low, high), (least, most) = fits.corrected.ends(), fits.alone.ends()
    return {
        "estimate": figure(fits.corrected.value[0], fits.n, low[0], high[0]),
        "people_alone": figure(fits.alone.value[0], fits.n, least[0], most[0]),
        "model_alone": model_alone,
        "worth": float(((most - least) / (high - low))[0] ** 2) if uses_model and high[0] > low[0] else None,
    }
