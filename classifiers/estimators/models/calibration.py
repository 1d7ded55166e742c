"""From a classifier's scores to probabilities."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from classifiers.estimators.estimator import Stored

USUAL_SLOPE = 4.0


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
