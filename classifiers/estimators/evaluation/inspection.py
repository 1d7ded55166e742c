"""The parts of an evaluation that look at the answers and the corpus."""

from typing import Any

import numpy as np
from statsmodels.stats.proportion import proportion_confint

from classifiers.estimators.estimator import Predictions
from classifiers.estimators.examples import Examples
from classifiers.estimators.features.cues import Lexicons, lexicon_hits, words_of

SHOWN_COLUMNS = ("item", "annotator", "target", "text")


def calibration(truth: np.ndarray, answers: Predictions) -> list[dict[str, float]]:
    """For each tenth of the confidence scale that is in use: the mean confidence, and the share right."""
    tenths, right = np.minimum(answers.confidence * 10, 9).astype(int), truth == answers.predicted
    found = []
    for own in (tenths == tenth for tenth in np.unique(tenths)):
        low, high = proportion_confint(right[own].sum(), own.sum(), method="wilson")
        found.append(
            {"confidence": float(answers.confidence[own].mean()), "right": float(right[own].mean())}
            | {"right_low": float(low), "right_high": float(high), "n": int(own.sum())}
        )
    return found


def confident_errors(
    held_out: Examples, answers: Predictions, count: int, numeric: bool
) -> list[dict[str, Any]]:
    """The surest wrong labels, or the scores furthest off. `row` is the index among the rows given."""
    wrong = np.flatnonzero(answers.predicted != held_out.y)
    badness = abs(answers.predicted - held_out.y) if numeric else answers.confidence
    return [
        {
            "row": int(held_out.indices[index]),
            **{name: held_out.rows[index].get(name) for name in SHOWN_COLUMNS},
            "label": held_out.y[index].item(),
            "predicted": answers.predicted[index].item(),
            "confidence": float(answers.confidence[index]),
        }
        for index in wrong[np.argsort(-badness[wrong], kind="stable")[:count]]
    ]


def profile(examples: Examples, lexicons: Lexicons, seed: int, numeric: bool) -> dict[str, dict[str, Any]]:
    """Counts of the texts per label, or above and below the median score.

    The type–token ratio falls as a corpus grows, so it is also given for random samples of equal size.
    """
    labels = np.where(examples.y > np.median(examples.y), "high", "low") if numeric else examples.y
    texts = {
        label: [examples.rows[index]["text"] for index in np.flatnonzero(labels == label)]
        for label in np.unique(labels).tolist()
    }
    tokens = {label: [word for text in own for word in words_of(text)] for label, own in texts.items()}
    sample_size = min(map(len, tokens.values()))
    counting = {category: dict.fromkeys(entries, 1.0) for category, entries in lexicons.items()}
    random, result = np.random.default_rng(seed), {}
    for label, words in tokens.items():
        sample = {words[index] for index in random.permutation(len(words))[:sample_size]}
        hits = lexicon_hits(counting, texts[label])
        result[label] = {
            "texts": len(texts[label]),
            "tokens": len(words),
            "vocabulary": len(set(words)),
            "type_token_ratio": len(set(words)) / len(words) if words else None,
            "type_token_ratio_equal_size": len(sample) / sample_size if sample_size else None,
            "lexicon_hits": {category: int(sum(found[category] for found in hits)) for category in lexicons},
        }
    return result
