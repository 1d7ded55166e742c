"""Classifiers from a text to a label: stance, hate or any other."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from classifiers.estimators.errors import BadSetting, quoted
from classifiers.estimators.estimator import Classifier, Positive, lack_text
from classifiers.estimators.models.learners import Learner, LinearMargin, Logistic, RadialMargin, TwoSteps
from classifiers.estimators.models.targets import PerTarget, by_target, target_of
from classifiers.estimators.recipe import FeatureSet, Progress, Rows, silent


class TextClassifier(Classifier, PerTarget, keeps="majority_"):
    self_trains = True

    def fit(self, rows: Rows, y: ArrayLike, progress: Progress = silent) -> Self:
        codes = self.learn_classes(y)
        self.majority_ = Majority().fit(rows, y)
        self.fit_heads(rows, self.classes_[codes], self.classes_.tolist(), progress)
        return self

    def predict_proba(self, rows: Rows) -> np.ndarray:
        return self.majority_.where_no_text(rows, self.outputs(rows))


class NgramSVM(TextClassifier, stored_as="NgramSVM"):
    """A linear SVM per target on word 1–3-grams and character 2–5-grams (Mohammad et al. 2016)."""

    cost: Positive = 0.3

    def learner(self) -> Learner:
        return LinearMargin(self.cost, self.seed)


class MaxEnt(TextClassifier, stored_as="MaxEnt"):
    """Multinomial logistic regression per target."""

    cost: Positive = 1.0

    def learner(self) -> Learner:
        return Logistic(self.cost, self.seed)


class Stacked(TextClassifier, stored_as="Stacked"):
    """One SVM tells the `neutral` label from the rest, a second tells those apart (Wojatzki, Zesch 2016)."""

    cost: Positive = 0.3
    neutral: str = "none"

    def learner(self) -> Learner:
        labels = self.classes_.tolist()
        neutral = next((label for label in labels if label.casefold() == self.neutral.casefold()), None)
        if neutral is None:
            raise BadSetting(
                f"The stacked model first sets apart the label '{self.neutral}', but the labels are "
                f"{quoted(labels)}. Name one of them in the setting 'neutral'."
            )
        return TwoSteps(LinearMargin(self.cost, self.seed), neutral)


class RbfSVM(TextClassifier, stored_as="RbfSVM"):
    """An SVM per target with the kernel exp(−gamma ‖x − y‖²), for stance mixed with insults."""

    features: tuple[FeatureSet, ...] = ("characters", "bigrams")
    cost: Positive = 1.0
    gamma: Positive = 0.5

    def learner(self) -> Learner:
        return RadialMargin(self.cost, self.gamma, self.seed)


class Majority(Classifier, stored_as="Majority", keeps="overall_ shares_"):
    """Each target's most frequent label, and the most frequent of all for an unseen target."""

    def fit(self, rows: Rows, y: ArrayLike, progress: Progress = silent) -> Self:
        codes = self.learn_classes(y)
        self.overall_ = np.bincount(codes) / len(codes)
        self.shares_ = {
            target: np.bincount(codes[indices], minlength=len(self.classes_)) / len(indices)
            for target, indices in by_target(rows).items()
        }
        return self

    def predict_proba(self, rows: Rows) -> np.ndarray:
        shares = [self.shares_.get(target_of(row), self.overall_) for row in rows]
        return np.reshape(shares, (len(rows), len(self.classes_)))

    def where_no_text(self, rows: Rows, probabilities: np.ndarray) -> np.ndarray:
        """Another model's probabilities, with these in place of those for empty texts."""
        return np.where(lack_text(rows)[:, None], self.predict_proba(rows), probabilities)
