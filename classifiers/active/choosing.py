"""Which items a classifier would learn most from. It needs no Django."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.utils.extmath import safe_sparse_dot

from classifiers.estimators.models.targets import target_of
from classifiers.estimators.recipe import Rows

SHORTLIST = 4
SHORTEST_LIST = 500
REMEMBERED = 1000

Vectors = Callable[[Sequence[str]], Any]
"""Gives a row of length 1 for each text."""


def ngram_vectors(texts: Sequence[str]) -> Any:
    # The last text keeps the vocabulary from being empty.
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(4, 4), binary=True)
    return vectorizer.fit_transform([*texts, "."])[:-1]


def choose_items(
    probabilities: np.ndarray,
    candidates: Rows,
    taken: Rows,
    count: int,
    diversity: float = 1,
    vectors_of: Vectors = ngram_vectors,
) -> list[int]:
    """The places of up to `count` candidates, the most useful first.

    Each pick maximises uncertainty × (1 − diversity × resemblance). Uncertainty is one minus the margin between
    the two likeliest labels (Scheffer et al. 2001). Resemblance is the highest cosine to an item with the same
    target among the earlier picks and the latest of those `taken` before.
    """
    second, first = np.sort(probabilities, axis=1)[:, -2:].T
    margin = first - second
    shortlist = np.argsort(margin, kind="stable")[: max(SHORTLIST * count, SHORTEST_LIST)]
    size, uncertainty = len(shortlist), 1 - margin[shortlist]
    rows = [*(candidates[place] for place in shortlist), *taken[-REMEMBERED:]]
    vectors = vectors_of([row["text"] for row in rows])
    targets = np.unique([target_of(row) for row in rows], return_inverse=True)[1]
    alike = safe_sparse_dot(vectors[:size], vectors.T, dense_output=True) * (targets[:size, None] == targets)
    resemblance, picks = alike[:, size:].max(axis=1, initial=0), list[int]()
    for _ in range(min(count, size)):
        worth = uncertainty * (1 - diversity * resemblance.clip(max=1))
        worth[picks] = -1
        picks.append(int(worth.argmax()))
        resemblance = np.maximum(resemblance, alike[:, picks[-1]])
    return shortlist[picks].tolist()
