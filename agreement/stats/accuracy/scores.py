"""A model's accuracy, F1 and errors against gold, and the paired comparison of two."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import special

from agreement.stats.accuracy.results import GoldByModel, GoldFigures, LabelAccuracy, PairedFigures
from agreement.stats.arrays import Array, divide
from agreement.stats.figures import figure, from_draws, undefined, wilson
from agreement.stats.inference.bootstrap import DRAWS, Bootstrap
from agreement.stats.results import Figure

NO_GOLD = "No item has a gold label on which the model can be judged."
NO_ANSWERS = "The model answered none of these items."
NO_LABELS, NO_SCALE = "The answers are numbers, and have no labels.", "The labels are on no scale."
FEWEST_PAIRS = 20
UNSEEN = 0.5
"""In each draw of F1, the weight of hits and of errors that the sample lacks. A flawless one has an interval too."""


@dataclass(frozen=True)
class AgainstGold:
    """A row per item, with a column for each of the `labels` and, on a scale, a last one for the score.

    NaN in `gold` is unsettled, and a row of NaN in `said` is unanswered. `weights` are inverse chances.
    """

    labels: Sequence[str]
    gold: Array
    said: Array
    weights: Array
    sets: bool = False

    def on(self, rows: Array) -> Self:
        return replace(self, gold=self.gold[rows], said=self.said[rows], weights=self.weights[rows])

    @property
    def scale(self) -> bool:
        return self.gold.shape[1] > len(self.labels)

    @property
    def answered(self) -> Array:
        return np.isfinite(self.said).sum(axis=1) > 0

    @property
    def labelled(self) -> Array:
        return np.isfinite(self.gold[:, : len(self.labels)]).sum(axis=1) > 0

    @property
    def distance(self) -> Array:
        return np.abs(self.gold[:, -1] - self.said[:, -1])

    def cells(self) -> tuple[Array, Array, Array]:
        """By item and label: given rightly, given wrongly, and missed."""
        gold, given = self.gold[:, : len(self.labels)], self.said[:, : len(self.labels)] == 1
        return (gold == 1) & given, (gold == 0) & given, (gold == 1) & ~given

    def right(self) -> Array:
        _, wrong, missed = self.cells()
        return self.answered & ~(wrong | missed).any(axis=1)


def score_against_gold(every: AgainstGold, seed: int = 0) -> GoldFigures:
    table = every.on(every.labelled)
    right, answered, reason = table.right(), table.answered, NO_GOLD if table.labels else NO_LABELS
    weights, spoken = table.weights, every.on(every.answered)
    error = undefined(NO_SCALE)
    if every.scale:
        error = _mean(spoken.distance, spoken.weights, least=0) if len(spoken.gold) else undefined(NO_ANSWERS)
    return {
        "items": len(every.gold),
        "unanswered": int((~every.answered).sum()),
        "accuracy": _share(right, weights, reason),
        "accuracy_answered": _share(right[answered], weights[answered], NO_ANSWERS if len(right) else reason),
        "macro_f1": from_draws(_macro_f1(table, seed, seed), len(right), reason),
        "absolute_error": error,
        "labels": _by_label(table) if len(right) else [],
        "confusion": None if table.sets or not len(right) else _confusion(table),
    }


def compare_against_gold(first: AgainstGold, second: AgainstGold, seed: int = 0) -> PairedFigures:
    """Both have the same items. Scores are compared where both answered, and labels on all items."""
    if scale := first.scale:
        both = first.answered & second.answered
        weights, values = first.weights[both], [one.distance[both] for one in (first, second)]
        own = [_mean(one, weights, least=0) if both.any() else undefined(NO_ANSWERS) for one in values]
    else:
        weights, values = first.weights, [one.right().astype(float) for one in (first, second)]
        own = [_share(one, weights, NO_GOLD) for one in values]
    gaps, labelled = values[0] - values[1], first.labelled
    if len(gaps) < FEWEST_PAIRS:
        few = f"The two share {len(gaps)} items with gold, and a comparison takes {FEWEST_PAIRS}."
        difference = f1 = undefined(few, len(gaps))
    else:
        difference = _mean(gaps, weights) if scale else _mean(gaps, weights, least=-1, most=1, step=1)
        draws = [_macro_f1(one.on(labelled), seed, seed + side) for side, one in enumerate((first, second))]
        f1 = from_draws(draws[0] - draws[1], int(labelled.sum()), NO_LABELS)
    above, below = (difference["low"] or 0) > 0, (difference["high"] or 0) < 0
    return {
        "measure": "absolute_error" if scale else "accuracy",
        "first": own[0],
        "second": own[1],
        "difference": difference,
        "macro_f1_difference": f1,
        "level": "unclear" if above == below else "better" if above != scale else "worse",
    }


def _worth(weights: Array) -> float:
    """Kish's effective number of items."""
    return float(weights.sum() ** 2 / (weights**2).sum())


def _share(hits: Array, weights: Array, reason: str) -> Figure:
    if not len(hits):
        return undefined(reason)
    share, worth = np.average(hits, weights=weights), _worth(weights)
    return figure(share, len(hits), *wilson(share * worth, worth))


def _mean(
    values: Array, weights: Array, least: float = -np.inf, most: float = np.inf, step: float | None = None
) -> Figure:
    """With one more item a `step` above 0 and one below, as in Bonett and Price's interval for paired shares.

    Without them, two models that differ on three items, all one way, would seem to differ for certain.
    """
    value, worth = float(np.average(values, weights=weights)), _worth(weights)
    if step is None:
        step = float(np.sqrt(np.mean(values[values != 0] ** 2))) if values.any() else 0
    if worth < 2 or not step:
        return figure(value, len(values))
    values, weights = (
        np.append(values, [step, max(-step, least)]),
        np.append(weights, [weights.sum() / worth] * 2),
    )
    centre = np.average(values, weights=weights)
    margin = special.stdtrit(worth + 1, 0.975) * np.linalg.norm(weights * (values - centre)) / weights.sum()
    return figure(
        value,
        len(values) - 2,
        max(min(centre - margin, value), least),
        min(max(centre + margin, value), most),
    )


def _by_label(table: AgainstGold) -> list[LabelAccuracy]:
    rows: list[LabelAccuracy] = []
    for label, hit, wrong, missed in zip(table.labels, *(one.T for one in table.cells()), strict=True):
        precision, recall, overlap = (
            _share(hit[among], table.weights[among], reason)
            for among, reason in (
                (hit | wrong, "Never given."),
                (hit | missed, "Never gold."),
                (hit | wrong | missed, "Never given, and never gold."),
            )
        )
        # F1 is 2J / (1 + J), where J is the share of hits among the items that either side gave the label.
        ends = [one and 2 * one / (1 + one) for one in (overlap["value"], overlap["low"], overlap["high"])]
        f1 = overlap if overlap["undefined"] else figure(ends[0], overlap["n"], *ends[1:])
        rows.append(
            {"label": label, "support": recall["n"], "precision": precision, "recall": recall, "f1": f1}
        )
    return rows


def _macro_f1(table: AgainstGold, seed: int, own_seed: int) -> Array:
    """Over the labels that occur in the gold: as observed, then for each draw. One `seed` draws the same items."""
    hit, wrong, missed = table.cells()
    if not (present := (hit | missed).any(axis=0)).any():
        return np.full(DRAWS + 1, np.nan)
    weights = table.weights[:, None] * _worth(table.weights) / table.weights.sum()
    bootstrap, rng = Bootstrap(len(weights), seed, smooth=True), np.random.default_rng([own_seed, 1])
    hits, errors = (bootstrap.totals(one[:, present] * weights) for one in (hit, wrong | missed))
    for totals in (hits, errors):
        totals[1:] += rng.standard_gamma(UNSEEN, totals[1:].shape)
    return divide(2 * hits, 2 * hits + errors).mean(axis=1)


def _confusion(table: AgainstGold) -> GoldByModel:
    size = len(table.labels)
    gold, said = ((one[:, :size] == 1).argmax(axis=1) for one in (table.gold, table.said))
    counts = np.bincount(
        gold * (size + 1) + np.where(table.answered, said, size), minlength=size * (size + 1)
    )
    return {"labels": list(table.labels), "counts": counts.reshape(size, size + 1).tolist()}
