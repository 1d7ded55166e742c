"""A decision tree that routes each text to the SVM or the BiLSTM (Wojatzki, Zesch 2017)."""

from dataclasses import fields
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.tree import DecisionTreeClassifier

from classifiers.estimators.estimator import Classifier, Positive, Predictions, Stored
from classifiers.estimators.features.cues import words_of
from classifiers.estimators.folds import inner_splits
from classifiers.estimators.models.stance import NgramSVM
from classifiers.estimators.recipe import Progress, Rows, share_of, silent
from classifiers.estimators.replications.classic_networks import BiLSTM, WordSettings

PARTS = ("svm", "bilstm")
ROUTING_SHARE = 4
"""One example in so many shows the tree which part to trust."""


class Router(Stored, stored_as="Router", keeps="children choice sign threshold"):
    """A decision tree as arrays. It chooses the first part until it has been shown otherwise."""

    def __init__(self, signs: np.ndarray, better: np.ndarray, seed: int) -> None:
        if not len(better):
            signs, better = np.zeros((1, signs.shape[1])), np.zeros(1, dtype=int)
        learned = DecisionTreeClassifier(max_depth=3, min_samples_leaf=10, random_state=seed)
        tree = learned.fit(signs, better).tree_
        self.children = np.column_stack([tree.children_left, tree.children_right])
        self.sign, self.threshold = np.array(tree.feature), np.array(tree.threshold)
        self.choice = learned.classes_[tree.value[:, 0].argmax(axis=1)]

    def choose(self, signs: np.ndarray) -> np.ndarray:
        nodes = np.zeros(len(signs), dtype=int)
        while (inner := self.children[nodes, 0] >= 0).any():
            right = signs[inner, self.sign[nodes[inner]]] > self.threshold[nodes[inner]]
            nodes[inner] = self.children[nodes[inner], right.astype(int)]
        return self.choice[nodes]


class Hybrid(Classifier, WordSettings, stored_as="Hybrid", keeps="bilstm_ router_ svm_ words_"):
    """The tree sees a text's length, its share of unknown words and both parts' confidence. It learns from
    held-back texts on which one part alone is right; then both parts are trained again on all examples."""

    cost: Positive = NgramSVM.cost

    def fit(self, rows: Rows, y: ArrayLike, progress: Progress = silent) -> Self:
        codes = self.learn_classes(y)
        kept, held = inner_splits(codes, self.seed, ROUTING_SHARE)[0]
        self.router_ = Router(np.zeros((0, 1)), np.zeros(0), self.seed)
        if np.bincount(codes[kept]).max() > 1:
            taught = [rows[index] for index in kept]
            self._fit_parts(taught, self.classes_[codes[kept]], share_of(progress, 0, 2))
            shares, signs = self._ask([rows[index] for index in held])
            right = shares.argmax(axis=2) == codes[held]
            telling = right[0] != right[1]
            self.router_ = Router(signs[telling], right[1, telling].astype(int), self.seed)
        self._fit_parts(rows, self.classes_[codes], share_of(progress, 1, 2))
        return self

    def _fit_parts(self, rows: Rows, y: np.ndarray, progress: Progress) -> None:
        self.words_ = sorted({word for row in rows for word in words_of(row["text"])})
        self.svm_ = NgramSVM(cost=self.cost, seed=self.seed).fit(rows, y)
        settings = {field.name: getattr(self, field.name) for field in fields(WordSettings)}
        self.bilstm_ = BiLSTM(**settings).fit(rows, y, progress)

    def _ask(self, rows: Rows) -> tuple[np.ndarray, np.ndarray]:
        """Parts × rows × labels, and what the tree goes by."""
        shares = np.array([part.predict_proba(rows) for part in (self.svm_, self.bilstm_)])
        known = set(self.words_)
        texts = [words_of(row["text"]) for row in rows]
        unknown = [sum(word not in known for word in words) / max(len(words), 1) for words in texts]
        first, second = shares.max(axis=2)
        return shares, np.column_stack([list(map(len, texts)), unknown, first, second, second - first])

    def predict_proba(self, rows: Rows) -> np.ndarray:
        shares, signs = self._ask(rows)
        return shares[self.router_.choose(signs), np.arange(len(rows))]

    def answer(self, rows: Rows) -> Predictions:
        shares, signs = self._ask(rows)
        routes = self.router_.choose(signs)
        chosen = shares[routes, np.arange(len(rows))]
        more = dict(zip(PARTS, self.classes_[shares.argmax(axis=2)].tolist(), strict=True))
        more["routed_to"] = [PARTS[route] for route in routes]
        return Predictions(self.classes_[chosen.argmax(axis=1)], chosen.max(axis=1), more)

    def warnings(self, rows: Rows) -> list[str]:
        return self.svm_.warnings(rows)
