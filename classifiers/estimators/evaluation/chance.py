"""Do predictions go with the truth more than the same predictions, shuffled, would?

A constant baseline has a poor F1, which guessing beats. So beating the baseline does not show that a model has
learned anything, and this test does.
"""

from collections.abc import Iterator

import numpy as np
from scipy.stats import random_table

from classifiers.estimators.evaluation.metrics import DRAWS, batch_sizes

# One-sided, as the lower end of a 95% interval is.
BEYOND_CHANCE = 0.025


def chance_p(
    truth: np.ndarray, predicted: np.ndarray, strata: np.ndarray, seed: int, widening: float = 1
) -> float:
    """The one-sided p of a permutation test that shuffles within each stratum, such as a target.

    Its statistic is macro-F1 for labels, and the covariance for scores. `widening` stretches the shuffled ones.
    """
    random, order = np.random.default_rng(seed), np.argsort(strata, kind="stable")
    parts = np.split(order, np.flatnonzero(strata[order][1:] != strata[order][:-1]) + 1)
    shuffle = _shuffled_scores if truth.dtype.kind == "f" else _shuffled_labels
    found = sum(shuffle(truth, predicted, parts, random), np.zeros(1 + DRAWS))
    found -= found[1:].mean()
    return float(1 + (widening * found[1:] >= found[0] - 1e-9).sum()) / (1 + DRAWS)


def _shuffled_labels(
    truth: np.ndarray, predicted: np.ndarray, parts: list[np.ndarray], random: np.random.Generator
) -> Iterator[np.ndarray]:
    """Shuffling gives a random confusion matrix with the same margins, which is drawn at once at any size."""
    codes = np.unique(np.concatenate([truth, predicted]), return_inverse=True)[1]
    worth, (true, guess) = 1 / np.bincount(codes), codes.reshape(2, -1)
    for part in parts:
        rows, actual = np.unique(true[part], return_counts=True)
        columns, claimed = np.unique(guess[part], return_counts=True)
        if len(rows) > 1 and len(columns) > 1:
            both, down, across = np.intersect1d(rows, columns, return_indices=True)
            hits = [
                random_table.rvs(actual, claimed, size=size, random_state=random)[:, down, across]
                for size in batch_sizes(len(rows) * len(columns))
            ]
            yield np.append(worth[true[part]] @ (true[part] == guess[part]), np.vstack(hits) @ worth[both])


def _shuffled_scores(
    truth: np.ndarray, predicted: np.ndarray, parts: list[np.ndarray], random: np.random.Generator
) -> Iterator[np.ndarray]:
    for part in parts:
        if np.ptp(truth[part]) > 0 and np.ptp(predicted[part]) > 0:
            x, y = ((one[part] - one[part].mean()) / one.std() for one in (truth, predicted))
            sums = [random.permuted(np.tile(y, (size, 1)), axis=1) @ x for size in batch_sizes(len(part))]
            yield np.concatenate([[x @ y], *sums])
