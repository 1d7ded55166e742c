"""From a text to a score, such as hatefulness or agreement."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr
from sklearn.base import RegressorMixin
from sklearn.linear_model import Ridge

from classifiers.estimators.estimator import Estimator, Predictions, lack_text
from classifiers.estimators.folds import deal, enough_of, splits_of
from classifiers.estimators.models.learners import Learner, Matrix
from classifiers.estimators.models.targets import PerTarget, by_target, target_of
from classifiers.estimators.recipe import Progress, Rows, silent

PENALTIES = (0.1, 0.3, 1.0, 3.0, 10.0, 100.0)


def side_confidence(predicted: np.ndarray, mean: float, error: np.ndarray | float) -> np.ndarray:
    """The chance that the true score lies on the predicted side of the mean, given normal errors."""
    return ndtr(abs(predicted - mean) / np.maximum(error, 1e-12))


class RidgeScores(Learner, stored_as="RidgeScores", keeps="error intercept labels seed slopes"):
    """Ridge regression, its penalty chosen on inner folds. Puts out a score and its usual error."""

    def __init__(self, seed: int) -> None:
        self.seed, self.labels = seed, np.array(["score", "error"])

    def fit(self, matrix: Matrix, y: np.ndarray) -> Self:
        errors, splits = np.zeros(len(PENALTIES)), enough_of(splits_of(deal(y, 5, self.seed)))
        for kept, held in splits:
            known, asked = matrix[kept], matrix[held]
            for place, penalty in enumerate(PENALTIES):
                guess = Ridge(penalty).fit(known, y[kept]).predict(asked)
                errors[place] += ((guess - y[held]) ** 2).sum()
        ridge = Ridge(PENALTIES[errors.argmin()]).fit(matrix, y)
        self.slopes, self.intercept = ridge.coef_.astype(np.float32), float(ridge.intercept_)
        self.error = float(np.sqrt(errors.min() / sum(len(held) for _, held in splits)))
        return self

    def outputs(self, matrix: Matrix) -> np.ndarray:
        return np.column_stack([matrix @ self.slopes + self.intercept, np.full(matrix.shape[0], self.error)])

    def weights(self) -> dict[str, np.ndarray]:
        return {"high": self.slopes, "low": -self.slopes}


class NgramRegression(RegressorMixin, PerTarget, stored_as="NgramRegression", keeps="means_ range_"):
    """Ridge regression per target. Predictions stay within the range of the training scores."""

    def learner(self) -> Learner:
        return RidgeScores(self.seed)

    def fit(self, rows: Rows, y: ArrayLike, progress: Progress = silent) -> Self:
        y = np.asarray(y, dtype=float)
        self.means_, self.range_ = Mean().fit(rows, y), np.array([y.min(), y.max()])
        self.fit_heads(rows, y, ["score", "error"], progress)
        return self

    def answer(self, rows: Rows) -> Predictions:
        scores, errors = self.outputs(rows).T
        return self.means_.completing(rows, scores.clip(*self.range_), errors)


class Mean(RegressorMixin, Estimator, stored_as="Mean", keeps="error_ means_ overall_"):
    """Each target's mean score, and the mean of all for an unseen target."""

    def fit(self, rows: Rows, y: ArrayLike, progress: Progress = silent) -> Self:
        y = np.asarray(y, dtype=float)
        self.overall_ = float(y.mean())
        self.means_ = {target: float(y[indices].mean()) for target, indices in by_target(rows).items()}
        self.error_ = float(np.std(y - [self.means_[target_of(row)] for row in rows]))
        return self

    def answer(self, rows: Rows) -> Predictions:
        scores = np.array([self.means_.get(target_of(row), self.overall_) for row in rows])
        return Predictions(scores, side_confidence(scores, self.overall_, self.error_))

    def completing(self, rows: Rows, scores: np.ndarray, error: np.ndarray | float) -> Predictions:
        """Another model's scores, with the means for empty texts, and their confidence."""
        scores = np.where(lack_text(rows), self.predict(rows), scores)
        return Predictions(scores, side_confidence(scores, self.overall_, error))
