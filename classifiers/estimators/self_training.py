"""Balanced self-training: a model's most confident answers on unlabelled rows become examples."""

from collections import Counter
from typing import Any

import numpy as np
from sklearn.base import clone

from classifiers.estimators.estimator import Estimator, Predictions
from classifiers.estimators.examples import Examples, require
from classifiers.estimators.models.targets import by_target, target_of
from classifiers.estimators.recipe import Progress, Recipe, Rows, between, model_labelled, share_of
from classifiers.estimators.rows import with_threads

ROUNDS = 3


def self_train(
    estimator: Estimator, examples: Examples, recipe: Recipe, held_out: Rows, progress: Progress
) -> tuple[Estimator, Rows]:
    """The fitted model and the rows it labelled. No text of `held_out` is among them."""
    pool = _pool(estimator, examples, recipe, held_out)
    if estimator.needs_unlabelled:
        model = clone(estimator)
        return model, model.fit_with(examples, pool, recipe, progress)
    labels = {target: set(examples.y[indices]) for target, indices in by_target(examples.rows).items()}
    model = clone(estimator).fit(examples.rows, examples.y, share_of(progress, 0, ROUNDS + 1))
    added: list[dict[str, Any]] = []
    for number in range(1, ROUNDS + 1):
        if not pool:
            break
        done = number / (ROUNDS + 1)
        model.read_ahead(pool, between(progress, done, done))
        answers, taken = model.answer(pool), Counter((target_of(row), row["label"]) for row in added)
        chosen = []
        for target, indices in by_target(pool).items():
            own = labels.get(target) or set(examples.y)
            room = -(-recipe.cap * number // ROUNDS) - taken[target, min(own)]
            chosen += _most_confident(answers, indices, own, recipe.threshold, room)
        if not chosen:
            continue
        added += [
            model_labelled(pool[at], answers.predicted[at], answers.confidence[at]) for at in sorted(chosen)
        ]
        pool = [pool[index] for index in np.setdiff1d(np.arange(len(pool)), chosen)]
        y = [*examples.y, *(row["label"] for row in added)]
        step = share_of(progress, number, ROUNDS + 1, f"Self-training round {number}")
        model = clone(estimator).fit([*examples.rows, *added], y, step)
    return model, added


def _pool(estimator: Estimator, examples: Examples, recipe: Recipe, held_out: Rows) -> Rows:
    """The unlabelled rows with a new text. Where the examples have one target, rows without any share it."""
    rows = with_threads(recipe.unlabelled, examples.rows)
    targets = by_target(examples.rows)
    require(rows, estimator.inputs() + (["target"] if len(targets) > 1 else []))
    if len(targets) == 1:
        only = examples.rows[0].get("target", "")
        rows = [row if only and target_of(row) else {**row, "target": only} for row in rows]
    known = {"", *(row["text"].strip() for row in (*examples.rows, *held_out))}
    return list(
        {(target_of(row), row["text"]): row for row in rows if row["text"].strip() not in known}.values()
    )


def _most_confident(
    answers: Predictions, indices: list[int], labels: set[str], threshold: float, room: int
) -> list[int]:
    """Equally many rows of every label."""
    ranked = sorted(indices, key=lambda index: -answers.confidence[index])
    sure = [index for index in ranked if answers.confidence[index] >= threshold]
    per_label = [[index for index in sure if answers.predicted[index] == label] for label in labels]
    count = min(room, *map(len, per_label))
    return [index for candidates in per_label for index in candidates[:count]]
