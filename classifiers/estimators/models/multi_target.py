"""Stances on specific targets, and the overall stance that follows from them (Wojatzki, Zesch 2016)."""

from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from classifiers.estimators.errors import BadExamples, BadSetting
from classifiers.estimators.estimator import Classifier, Predictions, empty_text_warnings
from classifiers.estimators.examples import MOST_LABELS
from classifiers.estimators.features.sets import Features
from classifiers.estimators.models.learners import LinearMargin, Logistic, Matrix
from classifiers.estimators.models.targets import telling
from classifiers.estimators.recipe import Progress, Rows, silent

NO_STANCE = "none"


def stances_in(rows: Rows, column: str) -> np.ndarray:
    return np.array([row[column].strip() or NO_STANCE for row in rows], dtype=str)


class MultiTarget(Classifier, stored_as="MultiTarget", keeps="features_ learners_ overall_"):
    """An n-gram SVM for each of the `specific` columns, and logistic regression from those to the label.

    With `stances="gold"` the regression reads the columns themselves, in training and in answering. With
    `"predicted"` it reads the SVMs' probabilities, and those of one more SVM for the label itself.
    """

    specific: tuple[str, ...] = ()
    stances: Literal["predicted", "gold"] = "predicted"

    def fit(self, rows: Rows, y: ArrayLike, progress: Progress = silent) -> Self:
        if not self.specific:
            raise BadSetting("Name the columns that hold the specific stances, in the setting 'specific'.")
        codes = self.learn_classes(y)
        columns = [stances_in(rows, column) for column in self.specific]
        for name, column in zip(self.specific, columns, strict=True):
            if len(set(column)) > MOST_LABELS:
                raise BadExamples(f"'{name}' has over {MOST_LABELS} different values, so it is no stance.")
        if self.stances == "predicted":
            columns.append(self.classes_[codes])
        self.features_ = Features(["words", "characters"])
        matrix = self.features_.fit_transform(rows, codes)
        self.learners_ = [LinearMargin(0.3, self.seed) for _ in columns]
        # The regression learns how far to trust each SVM from what it says of texts that it has not seen.
        held_out = []
        for number, (learner, column) in enumerate(zip(self.learners_, columns, strict=True)):
            progress(number / len(columns), "Training the specific targets")
            held_out.append(learner.fit_held_out(matrix, column))
        self.overall_ = Logistic(1.0, self.seed).fit(self._evidence(rows, held_out), self.classes_[codes])
        return self

    def predict_proba(self, rows: Rows) -> np.ndarray:
        return self.overall_.outputs(self._evidence(rows, self._outputs(rows)))

    def answer(self, rows: Rows) -> Predictions:
        outputs = self._outputs(rows)
        overall = self.overall_.outputs(self._evidence(rows, outputs))
        specific = {
            f"predicted_{name}": learner.labels[output.argmax(axis=1)].tolist()
            for name, learner, output in zip(self.specific, self.learners_, outputs, strict=False)
        }
        return Predictions(self.classes_[overall.argmax(axis=1)], overall.max(axis=1), specific)

    def inputs(self) -> list[str]:
        return ["text", *(self.specific if self.stances == "gold" else ())]

    def training_columns(self) -> list[str]:
        return [] if self.stances == "gold" else list(self.specific)

    def warnings(self, rows: Rows) -> list[str]:
        return empty_text_warnings(rows, "what is predicted from it is a guess")

    def ablations(self) -> dict[str, dict[str, Any]]:
        return {
            name: {"specific": tuple(other for other in self.specific if other != name)}
            for name in self.specific
        }

    def telling_features(self, count: int) -> list[dict[str, Any]]:
        names = [
            ("specific", f"{name}={label}")
            for name, learner in zip([*self.specific, "text"], self.learners_, strict=False)
            for label in learner.labels
        ]
        return telling("", names, self.overall_.weights(), count)

    def _outputs(self, rows: Rows) -> list[np.ndarray]:
        matrix = self.features_.transform(rows)
        return [learner.outputs(matrix) for learner in self.learners_]

    def _evidence(self, rows: Rows, outputs: list[np.ndarray]) -> Matrix:
        if self.stances == "gold":
            pairs = zip(self.specific, self.learners_, strict=True)
            outputs = [stances_in(rows, name)[:, None] == learner.labels for name, learner in pairs]
        return sparse.csr_matrix(np.hstack(outputs), dtype=float)
