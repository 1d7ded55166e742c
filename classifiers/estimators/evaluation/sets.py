"""Scores of predicted sets of labels. A label of which an example says nothing counts neither way."""

from dataclasses import replace
from itertools import compress

import numpy as np

from classifiers.estimators import label_sets, set_cells
from classifiers.estimators.evaluation.metrics import DRAWS, MOST_DOUBTED_LABELS, Draws, ratio, resampled_sums
from classifiers.estimators.examples import Examples


def set_draws(
    truth: np.ndarray, predictions: list[np.ndarray], labels: list[str], seed: int, units: np.ndarray | None
) -> list[Draws]:
    """Macro-F1 is the mean over the labels that occur or are predicted. Accuracy is that of the whole set."""
    true, known = label_sets.as_matrices(truth, labels)
    guesses = [label_sets.as_matrices(one, labels)[0] & known for one in predictions]
    columns = [
        np.column_stack([guess & true, guess & ~true, ~guess & true, right, ~right])
        for guess in guesses
        for right in [(guess == true).all(axis=1)]
    ]
    sums, random = (
        resampled_sums(np.hstack(columns).astype(np.float32), units, seed),
        np.random.default_rng([seed, 1]),
    )
    results = []
    for own in np.split(sums, len(guesses), axis=1):
        claimed, occurs = (own[0, : len(labels)] + one > 0 for one in np.split(own[0, :-2], 3)[1:])
        # Resampling never draws a mistake that the sample lacks, so each draw adds about half of each kind.
        half = min(1, MOST_DOUBTED_LABELS / max(claimed.sum(), 1)) / 2
        doubt = np.concatenate([half * claimed, half * claimed, half * (claimed | occurs), [0.5, 0.5]])
        own[1:] += random.gamma(doubt, size=(DRAWS, len(doubt)))
        (hits, wrong, missed), (right, others) = np.split(own[:, :-2], 3, axis=1), own[:, -2:].T
        f1 = ratio(2 * hits, 2 * hits + wrong + missed)
        draws = {
            "macro_f1": ratio(np.nansum(f1, axis=1), np.isfinite(f1).sum(axis=1)),
            "micro_f1": ratio(2 * hits.sum(axis=1), (2 * hits + wrong + missed).sum(axis=1)),
            "accuracy": right / (right + others),
        }
        per_label = {"precision": ratio(hits, hits + wrong), "recall": ratio(hits, hits + missed), "f1": f1}
        for name, values in per_label.items():
            draws |= {f"{name}:{label}": column for label, column in zip(labels, values.T, strict=True)}
        results.append(draws)
    return results


def completed(examples: Examples, predicted: np.ndarray, labels: list[str]) -> Examples:
    """With the model's own word on the labels of which an example says nothing, so that they make no error."""
    true, known = label_sets.as_matrices(examples.y, labels)
    sets = np.where(known, true, label_sets.as_matrices(predicted, labels)[0])
    return replace(examples, y=np.array([set_cells.written(list(compress(labels, row))) for row in sets]))


def label_by_label(examples: Examples) -> Examples:
    """Each example once for each of its labels."""
    pairs = [
        (place, one) for place, cell in enumerate(examples.y.tolist()) for one in set_cells.labels_in(cell)
    ]
    places, labels = zip(*pairs, strict=True)
    return replace(examples.take(np.array(places)), y=np.array(labels))
