"""Do predictions go with the truth more than the same predictions, shuffled, would?

A constant baseline has a poor F1, which guessing beats. So beating the baseline does not show that a model has
learned anything, and this test does.
"""

from collections.abc import Iterator

import numpy as np
from scipy.stats import random_table

from classifiers.estimators.evaluation.cross_entropy import flipped_sums
from classifiers.estimators.evaluation.metrics import DRAWS, batch_sizes
from classifiers.estimators.label_sets import as_matrices

# One-sided, as the lower end of a 95% interval is.
BEYOND_CHANCE = 0.025


def chance_p(
    truth: np.ndarray, predicted: np.ndarray, strata: np.ndarray, seed: int, widening: float = 1
) -> float:
    """The one-sided p of a permutation test that shuffles within each stratum, such as a target.

    Its statistic is macro-F1 for labels, and the covariance for scores. `widening` stretches the shuffled ones.
    """
    shuffle = _shuffled_scores if truth.dtype.kind == "f" else _shuffled_labels
    return _p_of(shuffle(truth, predicted, _parts(strata), np.random.default_rng(seed)), widening)


def chance_p_of_sets(
    truth: np.ndarray,
    predicted: np.ndarray,
    labels: list[str],
    strata: np.ndarray,
    seed: int,
    widening: float,
) -> float:
    """The same for sets of labels, which are shuffled whole, since labels that go together are no separate luck."""
    true, known = as_matrices(truth, labels)
    guess, random = as_matrices(predicted, labels)[0], np.random.default_rng(seed)
    # Each hit counts as in its label's F1. The label's mean is taken out, so that an unknown cell can count as 0.
    usual = true.sum(axis=0) / np.maximum(known.sum(axis=0), 1)
    worth = (true - usual) * known / np.maximum((true | guess).sum(axis=0) + (true & guess).sum(axis=0), 1)

    def shuffled(part: np.ndarray) -> np.ndarray:
        own, said = worth[part], guess[part]
        return np.array(
            [np.vdot(own, random.permutation(said) if draw else said) for draw in range(1 + DRAWS)]
        )

    return _p_of(map(shuffled, _parts(strata)), widening)


def chance_p_of_probabilities(
    truth: np.ndarray,
    probabilities: np.ndarray,
    strata: np.ndarray,
    units: np.ndarray,
    seed: int,
    widening: float,
) -> float:
    """The same for single judgments, of which those with one number in `units` are of one text."""
    return _p_of(iter([flipped_sums(truth, probabilities, strata, units, seed)]), widening)


def _parts(strata: np.ndarray) -> list[np.ndarray]:
    order = np.argsort(strata, kind="stable")
    return np.split(order, np.flatnonzero(strata[order][1:] != strata[order][:-1]) + 1)


def _p_of(statistics: Iterator[np.ndarray], widening: float) -> float:
    """From each stratum's statistic: as it is, and then for each shuffle."""
    found = sum(statistics, np.zeros(1 + DRAWS))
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
