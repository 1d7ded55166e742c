"""Learners on a feature matrix. They keep arrays only, so saved models outlive scikit-learn's versions."""

import copy
import warnings
from collections.abc import Callable
from typing import Self, TypeAlias

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC, LinearSVC
from sklearn.utils import gen_batches

from classifiers.estimators.errors import BadExamples
from classifiers.estimators.estimator import Stored
from classifiers.estimators.folds import Split, enough_of, inner_splits

Matrix: TypeAlias = sparse.csr_matrix
MOST_KERNEL_ROWS = 10_000
USUAL_SLOPE = 4.0


def check_kernel_size(rows: int, instead: str) -> None:
    if rows > MOST_KERNEL_ROWS:
        raise BadExamples(
            f"This model compares every pair of texts and takes at most {MOST_KERNEL_ROWS:,} at a time, "
            f"not {rows:,}. Choose {instead}."
        )


class Learner(Stored):
    labels: np.ndarray

    def fit(self, matrix: Matrix, y: np.ndarray) -> Self:
        raise NotImplementedError

    def outputs(self, matrix: Matrix) -> np.ndarray:
        """A column for each of `labels`."""
        raise NotImplementedError

    def weights(self) -> dict[str, np.ndarray]:
        """Per label, how much each feature speaks for it."""
        return {}


class Calibrated(Learner, keeps="calibration cost labels seed"):
    """A classifier whose scores become probabilities by a calibration on its own inner folds."""

    def __init__(self, cost: float, seed: int) -> None:
        self.cost, self.seed = cost, seed

    def learn(self, matrix: Matrix, codes: np.ndarray) -> None:
        raise NotImplementedError

    def scores(self, matrix: Matrix) -> np.ndarray:
        raise NotImplementedError

    def fit(self, matrix: Matrix, y: np.ndarray) -> Self:
        self.fit_held_out(matrix, y, enough_of)
        return self

    def fit_held_out(
        self, matrix: Matrix, y: np.ndarray, some_of: Callable[[list[Split]], list[Split]] = list
    ) -> np.ndarray:
        """Fit, and return each row's probabilities from the inner fold that held it out."""
        self.labels, codes = np.unique(y, return_inverse=True)
        if len(self.labels) == 1:
            return self.outputs(matrix)
        scores = np.zeros((len(codes), len(self.labels)))
        scored = np.zeros(len(codes), dtype=bool)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            warnings.filterwarnings("ignore", "The number of unique classes")
            for kept, held in some_of(inner_splits(codes, self.seed)):
                self.learn(matrix[kept], codes[kept])
                scores[held], scored[held] = self._score_per_label(matrix[held]), True
            self.learn(matrix, codes)
        self.calibration = Calibration(scores[scored], codes[scored])
        return self.calibration.probabilities(scores)

    def outputs(self, matrix: Matrix) -> np.ndarray:
        if len(self.labels) == 1:
            return np.ones((matrix.shape[0], 1))
        return self.calibration.probabilities(self._score_per_label(matrix))

    def _score_per_label(self, matrix: Matrix) -> np.ndarray:
        scores = self.scores(matrix)
        return np.hstack([-scores, scores]) / 2 if len(self.labels) == 2 else scores


class LinearMargin(Calibrated, stored_as="LinearMargin", keeps="intercepts slopes"):
    def learn(self, matrix: Matrix, codes: np.ndarray) -> None:
        svm = LinearSVC(C=self.cost, class_weight="balanced", tol=1e-3, random_state=self.seed)
        svm.fit(matrix, codes)
        self.slopes, self.intercepts = svm.coef_.astype(np.float32), svm.intercept_

    def scores(self, matrix: Matrix) -> np.ndarray:
        return matrix @ self.slopes.T + self.intercepts

    def weights(self) -> dict[str, np.ndarray]:
        if len(self.labels) == 1:
            return {}
        slopes = np.vstack([-self.slopes, self.slopes]) if len(self.labels) == 2 else self.slopes
        return dict(zip(self.labels.tolist(), slopes, strict=True))


class Logistic(LinearMargin, stored_as="Logistic"):
    def learn(self, matrix: Matrix, codes: np.ndarray) -> None:
        model = LogisticRegression(C=self.cost, class_weight="balanced", solver="newton-cg")
        model.fit(matrix, codes)
        # Log odds run about twice as far as an SVM's margins, which the calibration's prior is made for.
        self.slopes, self.intercepts = model.coef_.astype(np.float32) / 2, model.intercept_ / 2


class RadialMargin(Calibrated, stored_as="RadialMargin", keeps="duals examples gamma intercepts"):
    def __init__(self, cost: float, gamma: float, seed: int) -> None:
        self.cost, self.gamma, self.seed = cost, gamma, seed

    def fit(self, matrix: Matrix, y: np.ndarray) -> Self:
        check_kernel_size(len(y), "ngram-svm")
        return super().fit(matrix, y)

    def learn(self, matrix: Matrix, codes: np.ndarray) -> None:
        svm = SVC(C=self.cost, kernel="precomputed", class_weight="balanced")
        machines = OneVsRestClassifier(svm).fit(rbf_kernel(matrix, gamma=self.gamma), codes).estimators_
        self.examples = matrix
        self.duals = np.zeros((len(codes), len(machines)))
        for column, machine in enumerate(machines):
            self.duals[machine.support_, column] = machine.dual_coef_[0]
        self.intercepts = np.array([machine.intercept_[0] for machine in machines])

    def scores(self, matrix: Matrix) -> np.ndarray:
        batches = gen_batches(matrix.shape[0], 1000)
        parts = [rbf_kernel(matrix[batch], self.examples, gamma=self.gamma) @ self.duals for batch in batches]
        return np.vstack(parts) + self.intercepts


class TwoSteps(Learner, stored_as="TwoSteps", keeps="labels neutral polarity relevance"):
    """P(label) = P(not neutral) × P(label | not neutral)."""

    def __init__(self, step: Learner, neutral: str) -> None:
        self.relevance, self.polarity, self.neutral = step, copy.copy(step), neutral

    def fit(self, matrix: Matrix, y: np.ndarray) -> Self:
        polar = y != self.neutral
        self.relevance.fit(matrix, np.where(polar, "polar", "neutral"))
        self.polarity.fit(matrix[polar], y[polar])
        self.labels = self.polarity.labels if polar.all() else np.append(self.polarity.labels, self.neutral)
        return self

    def outputs(self, matrix: Matrix) -> np.ndarray:
        polar = self.relevance.outputs(matrix)[:, -1:]
        return np.hstack([polar * self.polarity.outputs(matrix), 1 - polar])[:, : len(self.labels)]

    def weights(self) -> dict[str, np.ndarray]:
        first = self.relevance.weights()
        return self.polarity.weights() | ({self.neutral: first["neutral"]} if first else {})


class Calibration(Stored, stored_as="Calibration", keeps="weights"):
    """Multinomial logistic regression on held-out scores (Platt 1999, for any number of classes).

    Its prior keeps the classifier's own ranking, so a handful of examples cannot turn the labels round.
    """

    def __init__(self, scores: np.ndarray, codes: np.ndarray) -> None:
        size = scores.shape[1]
        truth = np.eye(size)[codes]
        inputs = np.column_stack([scores, np.ones(len(scores))])
        identity = np.eye(size + 1, size)

        def weights_of(free: np.ndarray) -> np.ndarray:
            return USUAL_SLOPE * np.exp(free[0] / 2) * identity + free[1:].reshape(size + 1, size)

        def loss(free: np.ndarray) -> tuple[float, np.ndarray]:
            logs = log_softmax(inputs @ weights_of(free), axis=1)
            gradient = inputs.T @ (np.exp(logs) - truth)
            slope = np.trace(gradient) * USUAL_SLOPE * np.exp(free[0] / 2) / 2
            return free @ free / 2 - (truth * logs).sum(), free + np.append(slope, gradient)

        bounds = [(-10, 10)] * (1 + identity.size)
        self.weights = weights_of(minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x)

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        return softmax(scores @ self.weights[:-1] + self.weights[-1], axis=1)
