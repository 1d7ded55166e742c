"""Answering each text with a model that has not learned from it."""

from collections import defaultdict
from zlib import crc32

import numpy as np

from classifiers.estimators.errors import BadExamples
from classifiers.estimators.estimator import Estimator
from classifiers.estimators.features.cues import normal
from classifiers.estimators.features.term_index import sharing_terms
from classifiers.estimators.problems import Problem
from classifiers.estimators.recipe import Progress, Row, Rows, share_of, silent
from classifiers.estimators.set_cells import labels_in
from classifiers.estimators.training import fit

FOLDS = 5
Said = tuple[str | float | list[str], float]
"""A label, a score or a set of labels, and the confidence in it."""


def fold_of(row: Row) -> int:
    """By the text, so that its copies share a fold, and so that no label has a say in it."""
    return crc32(normal(row["text"]).encode()) % FOLDS


def said_by(
    estimator: Estimator, rows: Rows, progress: Progress = silent, *, sets: bool = False
) -> list[Said]:
    estimator.read_ahead(rows, progress)
    answers = estimator.answer(rows)
    values = answers.predicted.tolist()
    if answers.predicted.dtype.kind == "f":
        values = [float(f"{score:.6g}") for score in values]
    elif sets:
        values = list(map(labels_in, values))
    return list(zip(values, answers.confidence.tolist(), strict=True))


class FoldModels:
    """A model for each fold of all possible texts, trained on the examples in the other folds.

    A labelled text and an unlabelled one are then answered in the same way, so the errors on a random sample
    stand for those on the whole corpus.
    """

    def __init__(self, problem: Problem, progress: Progress = silent) -> None:
        examples, self.models = problem.examples, dict[int, Estimator]()
        self.sets = problem.task.sets
        folds = np.array(list(map(fold_of, examples.rows)))
        if len(set(folds)) < 2:
            raise BadExamples("There are too few different texts to leave some out. Label more items first.")
        with sharing_terms():
            for fold in range(FOLDS):
                kept, held = (examples.take(np.flatnonzero(one)) for one in (folds != fold, folds == fold))
                try:
                    problem.task.check(kept.y)
                    own = problem
                except BadExamples:
                    own = problem.baseline()
                step = share_of(progress, fold, FOLDS)
                self.models[fold] = fit(own, kept, held.rows, step)[0]

    def answer(self, rows: Rows, progress: Progress = silent) -> list[Said]:
        places, said = defaultdict(list), dict[int, Said]()
        for place, row in enumerate(rows):
            places[fold_of(row)].append(place)
        for fold, some in places.items():
            own = said_by(self.models[fold], [rows[at] for at in some], progress, sets=self.sets)
            said.update(zip(some, own, strict=True))
        return [said[place] for place in range(len(rows))]

    def warnings(self, rows: Rows) -> list[str]:
        return self.models[0].warnings(rows)
