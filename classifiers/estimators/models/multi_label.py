"""Classifiers from a text to a set of labels."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from classifiers.estimators import label_sets, set_cells
from classifiers.estimators.estimator import Estimator, Positive, Predictions, lack_text
from classifiers.estimators.models.learners import Learner, LinearMargin, Matrix
from classifiers.estimators.models.targets import PerTarget, by_target, target_of
from classifiers.estimators.recipe import Progress, Rows, silent

SURE = 1e-6


class SetClassifier(Estimator, keeps="alone_ classes_ sizes_"):
    """It answers with the likeliest set of a kind that it has seen, and so keeps a question's limits unasked.

    A label that never came with another stays alone, as "none" must. Other sets are no smaller and no larger
    than those of the examples.
    """

    def learn_sets(self, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        self.classes_ = np.array(sorted(label_sets.label_counts(y)), dtype=str)
        ticked, known = label_sets.as_matrices(y, self.classes_.tolist())
        sizes = ticked.sum(axis=1)
        self.alone_ = ~ticked[sizes > 1].any(axis=0)
        others = sizes[~ticked[:, self.alone_].any(axis=1)]
        self.sizes_ = [int(others.min()), int(others.max())] if len(others) else []
        return ticked, known

    def predict_proba(self, rows: Rows) -> np.ndarray:
        """For each label, the probability that it is in the set."""
        raise NotImplementedError

    def answer(self, rows: Rows) -> Predictions:
        """The confidence is the probability of the whole set, were the labels independent."""
        chances = self.predict_proba(rows).clip(SURE, 1 - SURE)
        chosen = self._likeliest(np.log(chances / (1 - chances)))
        sets = [set_cells.written(self.classes_[row].tolist()) for row in chosen]
        columns = zip(self.classes_.tolist(), chances.T.round(4).tolist(), strict=True)
        more = {f"probability:{label}": column for label, column in columns}
        return Predictions(np.array(sets), np.where(chosen, chances, 1 - chances).prod(axis=1), more)

    def _likeliest(self, odds: np.ndarray) -> np.ndarray:
        single = np.where(self.alone_, odds, -np.inf)
        best_alone = np.arange(len(self.classes_)) == single.argmax(axis=1)[:, None]
        if not self.sizes_:
            return best_alone
        free = np.where(self.alone_, -np.inf, odds)
        size = (free > 0).sum(axis=1).clip(*self.sizes_)
        combined = np.argsort(np.argsort(-free, axis=1, kind="stable"), axis=1) < size[:, None]
        better_alone = single.max(axis=1) > np.where(combined, odds, 0).sum(axis=1)
        return np.where(better_alone[:, None], best_alone, combined)


class MajoritySet(SetClassifier, stored_as="MajoritySet", keeps="overall_ shares_"):
    """The labels that most of a target's examples have, or most of all examples for an unseen target."""

    def fit(self, rows: Rows, y: ArrayLike, progress: Progress = silent) -> Self:
        ticked, known = self.learn_sets(np.asarray(y, dtype=str))
        self.overall_ = ticked.sum(axis=0) / known.sum(axis=0)
        self.shares_ = {
            target: ticked[own].sum(axis=0) / np.maximum(known[own].sum(axis=0), 1)
            for target, own in by_target(rows).items()
        }
        return self

    def predict_proba(self, rows: Rows) -> np.ndarray:
        shares = [self.shares_.get(target_of(row), self.overall_) for row in rows]
        return np.reshape(shares, (len(rows), len(self.classes_)))


class PerLabel(Learner, stored_as="PerLabel", keeps="cost labels learners seed"):
    """A classifier for each label, from the examples that say whether they have it."""

    def __init__(self, cost: float, seed: int) -> None:
        self.cost, self.seed = cost, seed

    def fit(self, matrix: Matrix, y: np.ndarray) -> Self:
        self.labels = np.array(sorted(label_sets.label_counts(y)), dtype=str)
        ticked, known = label_sets.as_matrices(y, self.labels.tolist())
        self.learners = [
            LinearMargin(self.cost, self.seed).fit(matrix[own], np.where(column[own], "yes", "no"))
            for column, own in zip(ticked.T, known.T, strict=True)
        ]
        return self

    def outputs(self, matrix: Matrix) -> np.ndarray:
        found = [learner.outputs(matrix)[:, -1] for learner in self.learners]
        return np.reshape(found, (len(found), matrix.shape[0])).T

    def weights(self) -> dict[str, np.ndarray]:
        found = zip(self.labels.tolist(), (learner.weights() for learner in self.learners), strict=True)
        return {label: weights["yes"] for label, weights in found if weights}


class MultiLabel(SetClassifier, PerTarget, stored_as="MultiLabel", keeps="majority_"):
    """A calibrated linear SVM for each label and target, on n-grams: binary relevance."""

    cost: Positive = 0.3

    def learner(self) -> Learner:
        return PerLabel(self.cost, self.seed)

    def fit(self, rows: Rows, y: ArrayLike, progress: Progress = silent) -> Self:
        self.learn_sets(sets := np.asarray(y, dtype=str))
        self.majority_ = MajoritySet().fit(rows, sets)
        self.fit_heads(rows, sets, self.classes_.tolist(), progress)
        return self

    def predict_proba(self, rows: Rows) -> np.ndarray:
        return np.where(lack_text(rows)[:, None], self.majority_.predict_proba(rows), self.outputs(rows))
