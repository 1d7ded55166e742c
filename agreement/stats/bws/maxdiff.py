"""The max-diff logit: P(best i, worst j) ∝ exp(uᵢ − uⱼ), with a Gaussian prior (Marley and Louviere 2005)."""

import numpy as np
import scipy
from scipy import sparse

from agreement.stats.arrays import Array, Columns, divide, row_of_cells, with_cells
from agreement.stats.bws.choices import CodedChoices
from agreement.stats.errors import DataError
from agreement.stats.figures import Z95

PRIOR_SD = 1.5
MOST_ITEMS_INVERTED = 2000
FEWEST_TO_LEARN_FROM = 10
SPREADS = (0.05, 6.0)
MOST_STEPS = 12


class MaxDiff:
    """The model for some answers. Those whose best equals their worst are skipped.

    `weights`, one per answer and above 0, say for how much of an answer each counts.
    """

    def __init__(
        self, choices: CodedChoices, prior_sd: float = PRIOR_SD, weights: Array | None = None
    ) -> None:
        if not 0 < prior_sd <= 100:
            raise DataError(
                f"The prior's standard deviation must be above 0 and at most 100, not {prior_sd}."
            )
        usable = choices.best != choices.worst
        choices, weights = choices.only(usable), None if weights is None else weights[usable]
        units, unit = np.unique(choices.unit, return_inverse=True)
        self.answers = np.bincount(unit, weights)
        self.members, count = choices.members[units], len(choices.items)
        self.net = np.bincount(choices.best, weights, count) - np.bincount(choices.worst, weights, count)
        self.sizes, self.precision = self.members.sum(axis=1), prior_sd**-2
        self.by_item = self.members.T
        self.appearances = self.by_item @ self.answers

    def _terms(self, u: Array) -> tuple[Array, Array, Array, Array, Array]:
        """exp(u) and exp(−u), their sums per tuple, and each tuple's sum over ordered pairs."""
        up, down = np.exp(u), np.exp(-u)
        ups, downs = self.members @ up, self.members @ down
        return up, down, ups, downs, ups * downs - self.sizes

    def fit(self) -> Array:
        """The most probable scores. NaN for items that no usable answer shows."""
        if not len(self.answers):
            return np.full(len(self.net), np.nan)
        scale = 1 / np.sqrt(self.appearances / 3 + self.precision)

        def loss(scaled: Array) -> tuple[float, Array]:
            u = scaled * scale
            up, down, ups, downs, total = self._terms(np.clip(u, -200, 200))
            weight = self.answers / total
            slope = up * (self.by_item @ (weight * downs)) - down * (self.by_item @ (weight * ups))
            value = (self.answers * np.log(total)).sum() + ((self.precision * u / 2 - self.net) * u).sum()
            return value, (slope - self.net + self.precision * u) * scale

        options = {"gtol": 1e-4, "ftol": 1e-13, "maxcor": 5}
        found = scipy.optimize.minimize(
            loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B", options=options
        )
        return np.where(self.appearances > 0, found.x * scale, np.nan)

    def components(self) -> Array:
        """Per item, a number shared by all items that chains of tuples compare it with."""
        return sparse.csgraph.connected_components(self.by_item @ self.members, directed=False)[1]

    def errors(self, scores: Array, roughly: bool = False) -> Array:
        """Laplace's standard errors, of each score relative to the mean of the items it is compared with."""
        if not len(self.answers):
            return scores
        up, down, ups, downs, total = self._terms(np.nan_to_num(scores))
        unit, item, weight = row_of_cells(self.members), self.members.indices, self.answers / total

        def cells(values: Array) -> sparse.csr_array:
            return with_cells(self.members, values * self.members.data)

        slope = cells(
            (up[item] * downs[unit] - down[item] * ups[unit]) / total[unit] * self.answers[unit] ** 0.5
        )
        crossed = cells(up[item] * weight[unit]).T @ cells(down[item])
        own = up * (self.by_item @ (weight * downs)) + down * (self.by_item @ (weight * ups))
        hessian = (sparse.diags_array(own + self.precision) - crossed - crossed.T - slope.T @ slope).tocsr()
        if len(scores) <= (MOST_ITEMS_INVERTED // 10 if roughly else MOST_ITEMS_INVERTED):
            part = self.components()
            variance = (
                np.linalg.inv(hessian.toarray()).diagonal() - 1 / self.precision / np.bincount(part)[part]
            )
        else:
            # The inverse would be items × items. Its diagonal to second order needs only neighbours.
            alone = 1 / hessian.diagonal()
            variance = alone * divide(1, 2 - alone * (hessian.power(2) @ alone))
        return np.where(np.isfinite(scores), np.sqrt(np.maximum(variance, 0)), np.nan)


def better_spread(scores: Array, errors: Array, spread: float, imagined: float = 0) -> float:
    """MacKay's update: the scores' sum of squares over the number of them that the answers determine.

    The usual prior counts as `imagined` items more.
    """
    determined = max(np.nansum(1 - (errors / spread) ** 2) - 1, 1e-9)
    squares = np.nansum(scores**2) + imagined * PRIOR_SD**2
    return float(np.clip(np.sqrt(squares / (determined + imagined)), *SPREADS))


def learned_prior_sd(choices: CodedChoices) -> float:
    """The prior's width that makes the answers likeliest. A fixed one that is too narrow shrinks the intervals."""
    spread = PRIOR_SD
    for _ in range(MOST_STEPS):
        model = MaxDiff(choices, spread)
        if np.count_nonzero(model.appearances) < FEWEST_TO_LEARN_FROM:
            break
        scores = model.fit()
        spread, before = better_spread(scores, model.errors(scores, roughly=True), spread, imagined=1), spread
        if abs(spread / before - 1) < 0.01:
            break
    return spread


def model_columns(choices: CodedChoices, prior_sd: float) -> Columns:
    model = MaxDiff(choices, prior_sd)
    scores = model.fit()
    return score_columns(scores, model.errors(scores) * np.sqrt(_design_effect(choices, scores)))


def surprises(choices: CodedChoices, scores: Array) -> sparse.csr_array:
    """Answers × items: +1 for best and −1 for worst, less what the scores expect."""
    shown, u = choices.shown, np.nan_to_num(scores)
    up, down, row, item = np.exp(u), np.exp(-u), row_of_cells(shown), shown.indices
    ups, downs = shown @ up, shown @ down
    expected = (up[item] * downs[row] - down[item] * ups[row]) / (ups * downs - shown.sum(axis=1))[row]
    return choices.net - with_cells(shown, expected * shown.data)


def _design_effect(choices: CodedChoices, scores: Array) -> float:
    """The model takes answers to be independent, but somebody who meets an item again brings the same view."""
    choices = choices.only(choices.best != choices.worst)
    if len(np.unique(choices.annotator)) in (0, 1, len(choices)):
        return 1
    left, shown = surprises(choices, scores), choices.by_person(choices.shown)
    n = shown.sum(axis=0)
    # An item's surprises add up to about zero, which takes this share of the variance between people away.
    kept = np.nan_to_num(divide(n**2 - shown.power(2).sum(axis=0), n * (n - 1)))
    effect = divide(choices.by_person(left).power(2).sum(), left.power(2).sum(axis=0) @ kept)
    return max(float(np.nan_to_num(effect)), 1)


def score_columns(scores: Array, errors: Array) -> Columns:
    return {
        "model_score": scores,
        "model_score_se": errors,
        "model_score_low": scores - Z95 * errors,
        "model_score_high": scores + Z95 * errors,
    }
