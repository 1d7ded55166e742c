"""Scores of predicted probabilities, against single judgments."""

import numpy as np

from classifiers.estimators.disagreement.judged import numbered, sums_by
from classifiers.estimators.evaluation.metrics import Draws, batch_sizes, label_draws, resampled_sums

LEAST = 1e-12


def over_labels(probabilities: np.ndarray, known: np.ndarray, labels: list[str], examples: int) -> np.ndarray:
    """With a column for each of `labels`. One that was not in the training `examples` counts as half of one."""
    wide = np.full((len(probabilities), len(labels)), 0.5 / examples)
    wide[:, np.searchsorted(labels, known)] = probabilities
    return wide / wide.sum(axis=1, keepdims=True)


def losses_of(truth: np.ndarray, probabilities: np.ndarray, labels: list[str]) -> np.ndarray:
    return -np.log(probabilities[np.arange(len(truth)), np.searchsorted(labels, truth)].clip(min=LEAST))


def probability_draws(
    truth: np.ndarray, probabilities: list[np.ndarray], labels: list[str], seed: int, units: np.ndarray | None
) -> list[Draws]:
    """The cross-entropy is the mean of −ln p over the judgments. All else is about the likeliest label."""
    losses = [losses_of(truth, one, labels) for one in probabilities]
    totals, *sums = resampled_sums(np.column_stack([np.ones(len(truth)), *losses]), units, seed).T
    likeliest = [np.array(labels)[one.argmax(axis=1)] for one in probabilities]
    return [
        {"cross_entropy": own / totals}
        | {key: draws[key] for key in draws if key == "accuracy" or ":" in key}
        for own, draws in zip(sums, label_draws(truth, likeliest, labels, seed, units), strict=True)
    ]


def flipped_sums(
    truth: np.ndarray, probabilities: np.ndarray, strata: np.ndarray, units: np.ndarray, seed: int
) -> np.ndarray:
    """How the probabilities go with the judgments within each stratum: as they are, and then by chance.

    A text's judgments cannot be shuffled onto another text, which other people may have judged. So chance gives
    each text's share of the sum a random sign. `truth` has a column for each label.
    """
    strata, random = numbered(strata.tolist()), np.random.default_rng(seed)
    sizes = np.bincount(strata)[:, None]
    said, given = (one - (sums_by(strata, one) / sizes)[strata] for one in (probabilities, truth))
    shares = np.bincount(numbered(units.tolist()), (said * given).sum(axis=1))
    drawn = [random.choice([-1.0, 1.0], (size, len(shares))) @ shares for size in batch_sizes(len(shares))]
    return np.concatenate([[shares.sum()], *drawn])
