"""Seeded splits into folds."""

import numpy as np
from numpy.typing import ArrayLike

Split = tuple[np.ndarray, np.ndarray]
ENOUGH_HELD_OUT = 6000


def deal(strata: ArrayLike, count: int, seed: int) -> np.ndarray:
    """Each element's fold. Every stratum is spread evenly, however small it is."""
    strata = np.asarray(strata)
    shuffled = np.random.default_rng(seed).permutation(len(strata))
    folds = np.empty(len(strata), dtype=int)
    folds[shuffled[np.argsort(strata[shuffled], kind="stable")]] = np.arange(len(strata)) % count
    return folds


def splits_of(folds: np.ndarray) -> list[Split]:
    """Training and held-out indices per fold. Elements of a negative fold are never held out."""
    return [
        (np.flatnonzero(folds != fold), np.flatnonzero(folds == fold))
        for fold in np.unique(folds[folds >= 0])
    ]


def inner_splits(codes: np.ndarray, seed: int, count: int = 5) -> list[Split]:
    """Stratified splits whose every training part holds every class."""
    alone = np.bincount(codes)[codes] == 1
    return splits_of(np.where(alone, -1, deal(codes, count, seed)))


def enough_of(splits: list[Split]) -> list[Split]:
    """The first that together hold out enough rows to settle a calibration or a penalty. More would only cost time."""
    held_before = np.cumsum([0, *(len(held) for _, held in splits)])
    return [split for split, held in zip(splits, held_before, strict=False) if held < ENOUGH_HELD_OUT]
