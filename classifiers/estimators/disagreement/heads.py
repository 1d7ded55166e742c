"""From what a text model says of a text to the log odds of its labels, for everyone or for each of many."""

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax

from classifiers.estimators.folds import enough_of, splits_of

STIFFNESSES = (4.0, 16.0, 64.0, 1024.0)
FOLDS = 4
MOST_STEPS = 200


def _design(inputs: np.ndarray, owners: np.ndarray, count: int) -> sparse.csr_matrix:
    """Each row's inputs, in the columns of its owner."""
    width = inputs.shape[1]
    columns = owners[:, None] * width + np.arange(width)
    starts = np.arange(len(inputs) + 1) * width
    return sparse.csr_matrix((inputs.ravel(), columns.ravel(), starts), (len(inputs), count * width))


def shifts_of(weights: np.ndarray, inputs: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """What its owner's weights add to each row's log odds. A row whose owner is negative gains nothing."""
    known = inputs * (owners >= 0)[:, None]
    return _design(known, owners.clip(min=0), len(weights)) @ weights.reshape(-1, weights.shape[2])


def fit_weights(
    inputs: np.ndarray, counts: np.ndarray, odds: np.ndarray, owners: np.ndarray, stiffness: np.ndarray
) -> np.ndarray:
    """Owners × inputs × labels: for each owner, a multinomial logistic regression that starts from `odds`.

    `stiffness` is the precision of each input's normal prior. Owners count up from 0, and negative ones are nobody.
    """
    shape = (owners.max() + 1, inputs.shape[1], counts.shape[1])
    inputs, counts, odds, owners = (part[owners >= 0] for part in (inputs, counts, odds, owners))
    design, totals = _design(inputs, owners, shape[0]), counts.sum(axis=1, keepdims=True)
    prior = np.tile(stiffness, shape[0])[:, None]
    # Owners have very different numbers of rows, and the optimiser is quick only where all curve alike.
    scale = (prior + design.power(2).T @ totals / shape[2]) ** -0.5

    def loss(free: np.ndarray) -> tuple[float, np.ndarray]:
        weights = scale * free.reshape(-1, shape[2])
        logs = log_softmax(odds + design @ weights, axis=1)
        gradient = design.T @ (totals * np.exp(logs) - counts) + prior * weights
        return (prior * weights**2).sum() / 2 - (counts * logs).sum(), (scale * gradient).ravel()

    options = {"maxiter": MOST_STEPS, "gtol": 1e-2}
    found = minimize(loss, np.zeros(np.prod(shape)), jac=True, method="L-BFGS-B", options=options).x
    return (scale * found.reshape(-1, shape[2])).reshape(shape)


def fit_leanings(
    inputs: np.ndarray, truth: np.ndarray, odds: np.ndarray, owners: np.ndarray, folds: np.ndarray
) -> np.ndarray:
    """As `fit_weights`, where held-out folds choose how far an owner may stray. The first input is a constant.

    A plain leaning needs fewer judgments than one that depends on the text, so it is held less stiffly.
    """

    def fitted(stiffness: float, part: np.ndarray | slice) -> np.ndarray:
        priors = np.array([stiffness**0.5, *[stiffness] * (inputs.shape[1] - 1)])
        weights = fit_weights(inputs[part], truth[part], odds[part], owners[part], priors)
        return np.pad(weights, [(0, owners.max() + 1 - len(weights)), (0, 0), (0, 0)])

    def loss(stiffness: float) -> float:
        total = 0.0
        for kept, held in splits:
            shifts = shifts_of(fitted(stiffness, kept), inputs[held], owners[held])
            total -= (truth[held] * log_softmax(odds[held] + shifts, axis=1)).sum()
        return total

    splits = [(kept, held) for kept, held in enough_of(splits_of(folds)) if (owners[kept] >= 0).any()]
    return fitted(min(reversed(STIFFNESSES), key=loss), slice(None))
