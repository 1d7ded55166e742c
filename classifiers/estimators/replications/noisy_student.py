"""Self-training with a noisy student (Xie et al. 2020; for stance, Glandt et al. 2021)."""

from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import Field

from classifiers.estimators.examples import Examples
from classifiers.estimators.models.targets import by_target
from classifiers.estimators.neural.fine_tuning import FineTuned
from classifiers.estimators.recipe import Progress, Recipe, Row, Rows, model_labelled, share_of


class NoisyStudent(FineTuned, stored_as="NoisyStudent"):
    """A teacher labels the unlabelled texts. A fresh student learns from both kinds with some of their words
    hidden, and teaches the next."""

    needs_unlabelled = True

    students: Annotated[int, Field(ge=1, le=10, description="Each is taught by the one before.")] = 1
    noise: Annotated[float, Field(ge=0, le=0.5, description="The share of tokens hidden from them.")] = 0.1

    def fit_with(self, examples: Examples, pool: Rows, recipe: Recipe, progress: Progress) -> list[Row]:
        lesson, stages = self.lesson(examples.rows, examples.y), self.students + 1
        self.learn(lesson, share_of(progress, 0, stages, "Teacher"))
        added: list[Row] = []
        for number in range(1, stages):
            shares = self.predict_proba(pool) if pool else lesson.shares[:0]
            if not (chosen := _surest(pool, shares, recipe)):
                break
            added = [
                model_labelled(pool[at], self.classes_[shares[at].argmax()], shares[at].max())
                for at in chosen
            ]
            wider = replace(
                lesson, rows=[*lesson.rows, *added], shares=np.vstack([lesson.shares, shares[chosen]])
            )
            self.learn(wider, share_of(progress, number, stages, f"Student {number}"), noise=self.noise)
        return added


def _surest(pool: Rows, shares: np.ndarray, recipe: Recipe) -> list[int]:
    chosen: list[int] = []
    for indices in map(np.array, by_target(pool).values()):
        for label, column in enumerate(shares[indices].T):
            sure = (shares[indices].argmax(axis=1) == label) & (column >= recipe.threshold)
            chosen += indices[sure][np.argsort(-column[sure], kind="stable")][: recipe.cap].tolist()
    return sorted(chosen)
