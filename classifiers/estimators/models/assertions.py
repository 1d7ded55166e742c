"""How will the group judge an assertion that nobody has judged yet?"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin
from sklearn.feature_extraction import DictVectorizer
from sklearn.preprocessing import normalize
from sklearn.utils import gen_batches
from sklearn.utils.extmath import randomized_svd

from classifiers.estimators.estimator import Estimator, Predictions, empty_text_warnings, lack_text
from classifiers.estimators.features.sets import Features
from classifiers.estimators.models.learners import check_kernel_size
from classifiers.estimators.models.regression import PENALTIES, side_confidence
from classifiers.estimators.recipe import Progress, Rows, silent

DIMENSIONS = 50
NEIGHBOURS = (3, 10, 30, 100)


def _nearest(similarity: np.ndarray, count: int) -> np.ndarray:
    return np.argsort(-similarity, axis=1, kind="stable")[:, :count]


class SimilarAssertions(
    RegressorMixin,
    Estimator,
    stored_as="SimilarAssertions",
    keeps="duals_ error_ features_ intercept_ items_ neighbours_ places_ scores_ slope_ texts_",
):
    """The agreement score of the judged assertions that are likely to be judged most like the new one.

    Two assertions' judgment similarity is the cosine of their judgments (Wojatzki et al. 2018). Kernel ridge
    regression on n-grams predicts an assertion's judgments from its text, and so its similarity to each
    judged one. The penalty, the number of neighbours and how far to follow them are chosen by leaving out one
    training assertion at a time.
    """

    def fit(self, rows: Rows, y: ArrayLike, progress: Progress = silent) -> Self:
        check_kernel_size(len(rows), "ngram-regression on their agreement scores")
        progress(0, "Learning judgment similarity")
        self.scores_ = np.asarray(y, dtype=float)
        self.items_ = [row["item"] for row in rows]
        judgments = normalize(DictVectorizer().fit_transform([row["judgments"] for row in rows]))
        axes, lengths, _ = randomized_svd(judgments, DIMENSIONS, random_state=self.seed)
        self.places_ = axes * lengths
        self.features_ = Features(["words", "characters"])
        self.texts_ = self.features_.fit_transform(rows, self.scores_)
        # The added 1 gives the regression an intercept.
        values, vectors = np.linalg.eigh((self.texts_ @ self.texts_.T).toarray() + 1)
        self.error_ = np.inf
        for number, penalty in enumerate(PENALTIES):
            progress((number + 1) / (len(PENALTIES) + 1), "Choosing the neighbours")
            scaled = vectors / (values + penalty)
            self._consider(scaled @ (vectors.T @ self.places_), (scaled * vectors).sum(axis=1))
        return self

    def _consider(self, duals: np.ndarray, inverse_diagonal: np.ndarray) -> None:
        """Keep this regression if its leave-one-out predictions are the best so far."""
        similarity = self._similarity(self.places_ - duals / inverse_diagonal[:, None])
        np.fill_diagonal(similarity, -np.inf)
        nearest = _nearest(similarity, min(max(NEIGHBOURS), len(duals) - 1))
        mean = self.scores_.mean()
        for count in NEIGHBOURS:
            guess = self.scores_[nearest[:, :count]].mean(axis=1)
            centred = guess - guess.mean()
            slope = float(np.clip(centred @ (self.scores_ - mean) / max(centred @ centred, 1e-12), 0, 2))
            error = float(np.std(self.scores_ - slope * guess))
            if error < self.error_:
                self.error_, self.duals_, self.neighbours_ = error, duals, min(count, nearest.shape[1])
                self.slope_, self.intercept_ = slope, float(mean - slope * guess.mean())

    def _similarity(self, places: np.ndarray) -> np.ndarray:
        # Taken from the average assertion, or every text would be nearest to those that all agree with.
        centre = self.places_.mean(axis=0)
        return normalize(places - centre) @ normalize(self.places_ - centre).T

    def answer(self, rows: Rows) -> Predictions:
        found = []
        for batch in gen_batches(len(rows), 1000):
            kernel = (self.features_.transform(rows[batch]) @ self.texts_.T).toarray() + 1
            found.append(_nearest(self._similarity(kernel @ self.duals_), self.neighbours_))
        nearest, mean = np.vstack(found), float(self.scores_.mean())
        scores = (self.intercept_ + self.slope_ * self.scores_[nearest].mean(axis=1)).clip(-1, 1)
        empty = lack_text(rows)
        scores = np.where(empty, mean, scores)
        similar = np.where(empty, "", np.array(self.items_)[nearest[:, 0]]).tolist()
        return Predictions(scores, side_confidence(scores, mean, self.error_), {"most_similar": similar})

    def training_columns(self) -> list[str]:
        return ["judgments"]

    def warnings(self, rows: Rows) -> list[str]:
        return empty_text_warnings(rows, "the answer is the mean agreement score")
