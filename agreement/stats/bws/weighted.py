"""Best–worst scores for adaptive designs, in which careless annotators count less.

Which tuples were shown depends only on earlier answers, so it drops out of the likelihood and the posterior
stays valid. Counting scores and split halves do not: close rivals pull the former to zero, and each half of
the answers has helped to choose the other's tuples.
"""

from dataclasses import dataclass

import numpy as np

from agreement.stats.arrays import Array, Columns, row_of_cells
from agreement.stats.bws.choices import CodedChoices
from agreement.stats.bws.maxdiff import MOST_STEPS, PRIOR_SD, MaxDiff, better_spread, score_columns
from agreement.stats.figures import Z95, figure, undefined
from agreement.stats.inference.shrinkage import reshaped
from agreement.stats.results import Figure

CARELESS_SHARE = 0.1
"""The belief that someone clicks at random, before their answers are seen."""
LEAST_WEIGHT = 0.02
SHARPNESS = (0.4, 0.7, 1.0, 1.4)
"""How closely careful people may follow a ranking, relative to the crowd."""
VIEWS = (0.98, 0.005, 0.015)
"""The belief that a careful person follows the crowd's ranking, its reverse, or a third one."""
REWEIGHINGS = 3


@dataclass(frozen=True)
class Scores:
    """`scores` and `errors` go by item and are NaN for those not yet shown; `weights` go by annotator."""

    scores: Array
    errors: Array
    weights: Array
    prior_sd: float

    def columns(self) -> Columns:
        return score_columns(self.scores, self.errors)

    def reliability(self) -> Figure:
        """The share of the true scores' variance that these scores explain: their squared correlation."""
        seen = np.isfinite(self.scores)
        n, signal, noise = int(seen.sum()), self.scores[seen] ** 2, self.errors[seen] ** 2
        if n < 3 or signal.sum() < 1e-9:
            return undefined("Fewer than three items have differing scores.", n)
        value = signal.sum() / (signal.sum() + noise.sum())
        # On the logit scale: the sampling errors of the true scores' variance and of the errors' variance.
        half, odds = Z95 * np.sqrt(2 / n * (1 + 1 / value**2)), np.log(value / (1 - value))
        low, high = (1 + np.tanh(np.array([odds - half, odds + half]) / 2)) / 2
        return figure(value, n, low, high)


def annotator_weights(choices: CodedChoices) -> Array:
    """Per annotator: the probability that their answers are not random.

    Someone who does not follow the crowd's ranking keeps their weight if they follow another: the reverse,
    or the one that those who do not fit imply among themselves, each person's own other answers included.
    """
    people = len(choices.annotators) if choices.annotators is not None else len(choices)
    weights, choices = np.ones(people), choices.only(np.diff(choices.shown.indptr) > 1)
    if not len(choices):
        return weights
    for _ in range(REWEIGHINGS):
        held_out = _held_out(choices, weights[choices.annotator])
        with_crowd = _evidence(choices, held_out, people)
        weights = _believed(with_crowd)
    against = _evidence(choices, -held_out, people)
    apart = np.maximum(1 - _believed(with_crowd - np.log(9)), 1e-6)[choices.annotator]
    among_themselves = _evidence(choices, _held_out(choices, apart), people)
    shares = np.log(VIEWS)[:, None]
    return _believed(np.logaddexp.reduce(np.array([with_crowd, against, among_themselves]) + shares))


def weighted_scores(
    choices: CodedChoices, weights: Array | None = None, prior_sd: float | None = None
) -> Scores:
    """Unless a normal prior is given by its standard deviation, its width and shape are learned from the answers."""
    weights = annotator_weights(choices) if weights is None else weights
    spread = prior_sd or PRIOR_SD
    for step in range(MOST_STEPS + 1):
        model = MaxDiff(choices, spread, weights[choices.annotator])
        scores = model.fit()
        errors = model.errors(scores)
        if prior_sd or step == MOST_STEPS or not len(model.answers):
            break
        better = better_spread(scores, errors, spread)
        if abs(better / spread - 1) < 0.005:
            break
        spread = better
    if not prior_sd and len(model.answers):
        seen, part = np.isfinite(scores), model.components()
        scores[seen], errors[seen] = reshaped(scores[seen], errors[seen], spread)
        scores -= (np.bincount(part, scores) / np.bincount(part))[part]
    return Scores(scores, errors, weights, spread)


def _believed(evidence: Array) -> Array:
    odds = evidence + np.log((1 - CARELESS_SHARE) / CARELESS_SHARE)
    return np.maximum((1 + np.tanh(odds / 2)) / 2, LEAST_WEIGHT)


def _held_out(choices: CodedChoices, weights: Array) -> Array:
    """Per appearance: the item's score as it would be without that answer, by one Newton step."""
    row, item = row_of_cells(choices.shown), choices.shown.indices
    u = np.nan_to_num(MaxDiff(choices, weights=weights).fit())[item]
    up, down = np.exp(u), np.exp(-u)
    ups, downs = np.bincount(row, up)[row], np.bincount(row, down)[row]
    total = ups * downs - np.bincount(row)[row]
    best, worst = (up * downs - 1) / total, (down * ups - 1) / total
    surprise = weights[row] * (_picked(choices, row, item) - best + worst)
    information = weights[row] * (best + worst - (best - worst) ** 2)
    return u - surprise / (np.bincount(item, information)[item] - information + PRIOR_SD**-2)


def _evidence(choices: CodedChoices, u: Array, people: int) -> Array:
    """Per annotator: the log of how much likelier their answers are under these scores than by chance."""
    row, item = row_of_cells(choices.shown), choices.shown.indices
    size, gap = np.bincount(row), np.bincount(row, u * _picked(choices, row, item))
    found = []
    for sharpness in SHARPNESS:
        total = np.bincount(row, np.exp(sharpness * u)) * np.bincount(row, np.exp(-sharpness * u)) - size
        found.append(
            np.bincount(choices.annotator, sharpness * gap - np.log(total / (size**2 - size)), people)
        )
    return np.logaddexp.reduce(found) - np.log(len(SHARPNESS))


def _picked(choices: CodedChoices, row: Array, item: Array) -> Array:
    return (item == choices.best[row]).astype(int) - (item == choices.worst[row])
