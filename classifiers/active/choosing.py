"""Which items a classifier would learn most from. It needs no Django."""

from collections import Counter

import numpy as np

from classifiers.estimators.models.targets import target_of
from classifiers.estimators.recipe import Rows


def choose_items(probabilities: np.ndarray, candidates: Rows, count: int) -> list[int]:
    """The places of up to `count` candidates, the most useful first.

    Candidates are grouped by their target and their likeliest label. The groups take turns, each giving its item
    with the smallest margin between the two likeliest labels (Scheffer et al. 2001). By margin alone, one
    target or label can take a whole batch.
    """
    second, first = np.sort(probabilities, axis=1)[:, -2:].T
    likeliest, given = probabilities.argmax(axis=1).tolist(), Counter[tuple[str, int]]()
    turns: dict[int, int] = {}
    for place in np.argsort(first - second, kind="stable").tolist():
        group = (target_of(candidates[place]), likeliest[place])
        turns[place] = given[group]
        given[group] += 1
    return sorted(turns, key=turns.__getitem__)[:count]
