"""Scores of predictions, with 95% intervals from a seeded bootstrap over the held-out examples.

A score is a function of sums over examples. Examples with the same contribution are resampled together, so
labels cost the same at any size, and two models are compared on the same draws. Copies of a text are no
independent examples, so those that share a number in `units` are drawn as one.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import gen_batches

from agreement.stats.results import Figure, Measures
from classifiers.estimators.rows import polar_labels

DRAWS = 1000
MOST_DOUBTED_LABELS = 4
WHY_UNDEFINED = {
    "pearson_r": "The predicted or the true scores do not vary.",
    "precision": "The label was never predicted.",
    "recall": "No held-out example has the label.",
    "f1": "The label neither occurs nor was predicted.",
}


# Each score of the sample itself, followed by those of the draws.
Draws = dict[str, np.ndarray]


def figure(draws: np.ndarray, n: int, why_undefined: str) -> Figure:
    others = draws[1:][np.isfinite(draws[1:])]
    if not np.isfinite(draws[0]) or not len(others):
        return {"value": None, "low": None, "high": None, "n": n, "undefined": why_undefined}
    value, (low, high) = float(draws[0]), np.percentile(others, [2.5, 97.5]).tolist()
    return {"value": value, "low": min(low, value), "high": max(high, value), "n": n, "undefined": None}


def p_of(difference: np.ndarray) -> float | None:
    """The two-sided p of a paired difference: twice the share of its draws on the other side of zero."""
    draws = difference[1:][np.isfinite(difference[1:])]
    if not np.isfinite(difference[0]) or not len(draws):
        return None
    beyond = (draws * np.sign(difference[0]) <= 0).sum()
    return min(1.0, 2 * float(1 + beyond) / (1 + len(draws)))


def widened(draws: Draws, factor: float) -> Draws:
    """Each draw further from the sample's score, within what the measure can be."""
    bounds = {"pearson_r": (-1, 1), "mae": (0, np.inf), "rmse": (0, np.inf), "cross_entropy": (0, np.inf)}
    return {
        name: (own[0] + factor * (own - own[0])).clip(*bounds.get(name, (0, 1)))
        for name, own in draws.items()
    }


def batch_sizes(cells: int) -> list[int]:
    """How many draws to make at a time, where each takes so many cells of memory."""
    return [batch.stop - batch.start for batch in gen_batches(DRAWS, max(1, 2_000_000 // cells))]


def _weights(counts: np.ndarray, seed: int) -> Iterator[np.ndarray]:
    yield counts[None, :].astype(float)
    random, total = np.random.default_rng(seed), counts.sum()
    for size in batch_sizes(len(counts)):
        yield random.multinomial(total, counts / total, size).astype(float)


def ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    return np.divide(above, below, out=np.full(above.shape, np.nan), where=below > 0)


def resampled_sums(table: Any, units: np.ndarray | None, seed: int) -> np.ndarray:
    """The column sums of a row per example: in the sample, and then in each draw."""
    count = table.shape[0]
    if units is not None:
        member = np.unique(units, return_inverse=True)[1]
        table = sparse.csr_matrix((np.ones(count), (member, np.arange(count)))) @ table
    return np.vstack([weights @ table for weights in _weights(np.ones(table.shape[0], dtype=int), seed)])


def _doubt(claimed: np.ndarray, present: np.ndarray, random: np.random.Generator) -> list[np.ndarray]:
    """Half a hit and half a false claim for each label that a model gives, as in Jeffreys' prior.

    Resampling alone never draws what the sample lacks, and so calls twenty right of twenty "1.00 to 1.00".
    Returns what each draw adds to the hits, the false claims and the misses.
    """
    half = min(1, MOST_DOUBTED_LABELS / claimed.sum()) / 2
    others = max(1, present.sum() - 1)
    shapes = (claimed, claimed, present * (claimed.sum() - claimed) / others)
    return [
        np.vstack([np.zeros(len(shape)), random.gamma(half * shape, size=(DRAWS, len(shape)))])
        for shape in shapes
    ]


def label_draws(
    truth: np.ndarray,
    predictions: list[np.ndarray],
    labels: list[str],
    seed: int,
    units: np.ndarray | None = None,
) -> list[Draws]:
    """F_avg is the mean F1 of favor and against (Mohammad et al. 2016). `labels` is sorted.

    Macro-F1 averages over the labels that occur or are predicted, as scikit-learn does.
    """
    codes = np.column_stack([np.searchsorted(labels, column) for column in (truth, *predictions)])
    patterns, pattern_of, counts = np.unique(codes, axis=0, return_inverse=True, return_counts=True)
    if units is None:
        weights = np.vstack(list(_weights(counts, seed)))
    else:
        weights = resampled_sums(sparse.identity(len(counts), format="csr")[pattern_of.ravel()], units, seed)
    true, *guesses = (np.eye(len(labels))[column] for column in patterns.T)
    results, random = [], np.random.default_rng([seed, 1])
    for guess in guesses:
        hits, actual, claimed = weights @ (true * guess), weights @ true, weights @ guess
        right, wrong, missed = _doubt(claimed[0] > 0, actual[0] + claimed[0] > 0, random)
        hits, actual, claimed = hits + right, actual + right + missed, claimed + right + wrong
        f1, accuracy = ratio(2 * hits, actual + claimed), hits.sum(axis=1) / claimed.sum(axis=1)
        draws = {"macro_f1": np.nanmean(f1, axis=1), "micro_f1": accuracy, "accuracy": accuracy}
        if polar := polar_labels(labels):
            draws = {"f_avg": np.nan_to_num(f1[:, polar]).mean(axis=1), **draws}
        per_label = {"precision": ratio(hits, claimed), "recall": ratio(hits, actual), "f1": f1}
        for name, values in per_label.items():
            draws |= {f"{name}:{label}": column for label, column in zip(labels, values.T, strict=True)}
        results.append(draws)
    return results


def score_draws(
    truth: np.ndarray, predictions: list[np.ndarray], seed: int, units: np.ndarray | None = None
) -> list[Draws]:
    def standard(values: np.ndarray) -> np.ndarray:
        return (values - values.mean()) / values.std() if np.ptp(values) > 0 else np.zeros(len(values))

    terms = []
    for guess in predictions:
        x, y, error = standard(truth), standard(guess), guess - truth
        terms += [x, y, x * x, y * y, x * y, abs(error), error**2]
    sums = resampled_sums(np.column_stack([np.ones(len(truth)), *terms]), units, seed)
    means = sums[:, 1:] / sums[:, :1]
    results = []
    for x, y, xx, yy, xy, absolute, squared in np.split(means.T, len(predictions)):
        spread = (xx - x * x) * (yy - y * y)
        r = ratio(xy - x * y, np.sqrt(np.where(spread > 1e-12, spread, 0))).clip(-1, 1)
        results.append({"pearson_r": r, "mae": absolute, "rmse": np.sqrt(squared)})
    return results


def as_figure(name: str, draws: np.ndarray, n: int) -> Figure:
    return figure(draws, n, WHY_UNDEFINED.get(name, "There are too few examples."))


def measures(draws: Draws, n: int) -> Measures:
    return {name: as_figure(name, values, n) for name, values in draws.items() if ":" not in name}
