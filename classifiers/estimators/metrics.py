"""Scores of predictions, with 95% intervals from a seeded bootstrap over the held-out examples.

A score is a function of sums over examples. Examples with the same contribution are resampled together, so
labels cost the same at any size, and two models are compared on the same draws.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.utils import gen_batches

from classifiers.estimators.polarity import polar_labels

DRAWS = 1000

Figure = dict[str, Any]
# Each score of the sample itself, followed by those of the draws.
Draws = dict[str, np.ndarray]


def figure(draws: np.ndarray, n: int, why_undefined: str) -> Figure:
    others = draws[1:][np.isfinite(draws[1:])]
    if not np.isfinite(draws[0]) or not len(others):
        return {"value": None, "low": None, "high": None, "n": n, "undefined": why_undefined}
    low, high = np.percentile(others, [2.5, 97.5]).tolist()
    return {"value": float(draws[0]), "low": low, "high": high, "n": n, "undefined": None}


def _weights(counts: np.ndarray, seed: int) -> Iterator[np.ndarray]:
    yield counts[None, :].astype(float)
    random, total = np.random.default_rng(seed), counts.sum()
    for batch in gen_batches(DRAWS, max(1, 2_000_000 // len(counts))):
        yield random.multinomial(total, counts / total, batch.stop - batch.start).astype(float)


def _ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    return np.divide(above, below, out=np.full(above.shape, np.nan), where=below > 0)


def label_draws(
    truth: np.ndarray, predictions: list[np.ndarray], labels: list[str], seed: int
) -> list[Draws]:
    """F_avg is the mean F1 of favor and against (Mohammad et al. 2016). `labels` is sorted.

    Macro-F1 averages over the labels that occur or are predicted, as scikit-learn does.
    """
    codes = np.column_stack([np.searchsorted(labels, column) for column in (truth, *predictions)])
    patterns, counts = np.unique(codes, axis=0, return_counts=True)
    weights = np.vstack(list(_weights(counts, seed)))
    true, *guesses = (np.eye(len(labels))[column] for column in patterns.T)
    results = []
    for guess in guesses:
        hits, actual, claimed = weights @ (true * guess), weights @ true, weights @ guess
        f1, accuracy = _ratio(2 * hits, actual + claimed), hits.sum(axis=1) / len(truth)
        draws = {"macro_f1": np.nanmean(f1, axis=1), "micro_f1": accuracy, "accuracy": accuracy}
        if polar := polar_labels(labels):
            draws = {"f_avg": np.nan_to_num(f1[:, polar]).mean(axis=1), **draws}
        per_label = {"precision": _ratio(hits, claimed), "recall": _ratio(hits, actual), "f1": f1}
        for name, values in per_label.items():
            draws |= {f"{name}:{label}": column for label, column in zip(labels, values.T, strict=True)}
        results.append(draws)
    return results


def score_draws(
    truth: np.ndarray, predictions: list[np.ndarray], labels: list[str], seed: int
) -> list[Draws]:
    def standard(values: np.ndarray) -> np.ndarray:
        return (values - values.mean()) / values.std() if np.ptp(values) > 0 else np.zeros(len(values))

    terms = []
    for guess in predictions:
        x, y, error = standard(truth), standard(guess), guess - truth
        terms += [x, y, x * x, y * y, x * y, abs(error), error**2]
    table = np.column_stack(terms) / len(truth)
    means = np.vstack([weights @ table for weights in _weights(np.ones(len(truth), dtype=int), seed)])
    results = []
    for x, y, xx, yy, xy, absolute, squared in np.split(means.T, len(predictions)):
        spread = (xx - x * x) * (yy - y * y)
        r = _ratio(xy - x * y, np.sqrt(np.where(spread > 1e-12, spread, 0))).clip(-1, 1)
        results.append({"pearson_r": r, "mae": absolute, "rmse": np.sqrt(squared)})
    return results
