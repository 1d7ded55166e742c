"""A frozen encoder's states beside n-grams, for labels and for scores."""

from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field
from scipy.linalg import cholesky, solve_triangular
from sklearn.base import RegressorMixin
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.utils import gen_batches

from classifiers.estimators.errors import quoted, rows_have
from classifiers.estimators.estimator import Classifier, NetworkWeights, Predictions, empty_text_warnings
from classifiers.estimators.examples import Examples
from classifiers.estimators.models.learners import Calibration
from classifiers.estimators.models.regression import Mean
from classifiers.estimators.models.stance import Majority
from classifiers.estimators.models.targets import OnFeatures, by_target, target_name, target_of, telling
from classifiers.estimators.neural import embeddings, encoders, extra
from classifiers.estimators.neural.embeddings import IN_FAVOR, Hypothesis, passages
from classifiers.estimators.neural.ridge import NGRAMS, NGRAMS_SHARED, Design, Slopes, best_exact_fit
from classifiers.estimators.recipe import Progress, Rows, between, silent
from classifiers.estimators.rows import polar_labels

# Chosen by leaving out one row of SemEval's training file at a time.
VIEWS = [2, 4, 5]
GAMMA = 0.3
BATCH = 1000
LANDMARKS = 3000
"""A text's states are compared with those of at most so many training texts."""
JITTER = 1e-3
"""Keeps the landmarks' kernel invertible where texts repeat."""


class Frozen(
    OnFeatures,
    keeps="centre_ duals_ encoder_ features_ fingerprint_ mean_ ngrams_ places_ slopes_ spread_ states_ targets_",
):
    """Kernel ridge regression. Two rows are alike by their states and by their n-grams, and more so when they
    have the same target: so each target has a model of its own that also learns from the others.

    Up to `LANDMARKS` rows it is exact, and keeps its rows with their `duals_`. Beyond, it still learns from every
    row, but sees its states through their likeness to so many (Williams, Seeger 2001), and keeps `slopes_`.
    """

    encoder: encoders.OptionalEncoder = ""
    hypothesis: Hypothesis = IN_FAVOR
    weight: Annotated[float, Field(ge=0, le=100, description="Of the encoder, against the features.")] = 1.0

    def settle(self, examples: Examples) -> None:
        self.encoder = self.encoder or self._suited(examples.rows, examples.y)

    def _suited(self, rows: Rows, y: np.ndarray) -> str:
        encoder = encoders.sentence_encoder_for([row["text"] for row in rows])
        stance = y.dtype.kind != "f" and polar_labels(np.unique(y).tolist()) and all(map(target_of, rows))
        return encoders.ENTAILMENT if stance and encoder == encoders.SMALL else encoder

    def can_fetch(self) -> bool:
        try:
            return self.encoder == extra.NO_ENCODER or bool(encoders.locate(self.encoder))
        except encoders.NoEncoder:
            return False

    def learn(
        self, rows: Rows, y: np.ndarray, goals: np.ndarray, progress: Progress, weights: ArrayLike = 1.0
    ) -> np.ndarray:
        """Returns what each row's `goals` are predicted to be from other rows."""
        progress(0, "Finding the encoder")
        self.encoder_ = self.encoder or self._suited(rows, y)
        if self.encoder_ != extra.NO_ENCODER:
            self.encoder_ = encoders.lasting_name(self.encoder_)
            self.fingerprint_ = encoders.fingerprint(self.encoder_)
        targets = by_target(rows)
        self.targets_ = {target: target_name(rows, indices) for target, indices in targets.items()}
        self.places_ = self._places(rows)
        states = self._states(rows, between(progress, 0, 0.9))
        self.centre_ = states.mean(axis=0, dtype=np.float32)
        self.spread_ = states.std(axis=0, dtype=np.float32).clip(min=1e-3) * states.shape[1] ** 0.5
        self.features_ = self._features()
        ngrams, weights = self.features_.fit_transform(rows, y), np.broadcast_to(weights, len(rows))
        self.mean_ = np.average(goals, axis=0, weights=weights)
        solve = self._solve_exactly if len(rows) <= LANDMARKS else self._solve_by_landmarks
        return goals - solve(states, ngrams, goals - self.mean_, weights, between(progress, 0.9, 1))

    def _solve_exactly(
        self, states: np.ndarray, ngrams: Any, goals: np.ndarray, weights: np.ndarray, progress: Progress
    ) -> np.ndarray:
        self.states_, self.ngrams_ = NetworkWeights({"states": states} if states.size else {}), ngrams
        batches = gen_batches(len(goals), BATCH)
        kernel = np.vstack([self._kernel(states[part], ngrams[part], self.places_[part]) for part in batches])
        self.duals_, errors = best_exact_fit(kernel, goals, weights, progress)
        return errors

    def _solve_by_landmarks(
        self, states: np.ndarray, ngrams: Any, goals: np.ndarray, weights: np.ndarray, progress: Progress
    ) -> np.ndarray:
        order = np.argsort(self.places_, kind="stable")
        dense, mixing = self._through_landmarks(states[order], between(progress, 0, 0.2))
        own_likeness = 1 + self.weight * bool(states.size)
        unexplained = 2 * (own_likeness - np.einsum("ij,ij->i", dense, dense)).clip(min=0)
        design = Design(dense, ngrams[order], self.places_[order])
        fit = design.best_fit(goals[order], weights[order], unexplained, self.seed, between(progress, 0.2, 1))
        self.slopes_ = Slopes(design, fit.duals, mixing)
        return fit.errors[np.argsort(order)]

    def _through_landmarks(self, states: np.ndarray, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
        """Columns whose products are the rows' likeness, and the matrix that makes them of `_near_landmarks`."""
        marks = states[np.random.default_rng(self.seed).permutation(len(states))[:LANDMARKS]]
        self.states_ = NetworkWeights({"states": marks} if states.size else {})
        mixing = np.eye(1 + len(marks) * bool(states.size), dtype=np.float32)
        if states.size:
            identity = np.eye(len(marks))
            factor = cholesky(self._closeness(marks, float) + JITTER * identity)
            mixing[1:, 1:] = self.weight**0.5 * solve_triangular(factor, identity)
        dense = np.empty((len(states), len(mixing)), dtype=np.float32)
        for part in gen_batches(len(states), BATCH):
            progress(part.start / len(states), "Comparing texts")
            dense[part] = self._near_landmarks(states[part], np.float32) @ mixing
        return dense, mixing

    def outputs(self, rows: Rows) -> np.ndarray:
        if self.encoder_ != extra.NO_ENCODER:
            encoders.require_same(self.encoder_, self.fingerprint_)
        states, places = self._states(rows, silent), self._places(rows)
        parts = [
            self._outputs(states[part], self.features_.transform(rows[part]), places[part])
            for part in gen_batches(len(rows), BATCH)
        ]
        return self.mean_ + np.vstack(parts)

    def _outputs(self, states: np.ndarray, ngrams: Any, places: np.ndarray) -> np.ndarray:
        if hasattr(self, "slopes_"):
            return self.slopes_.outputs(self._near_landmarks(states, float), ngrams, places)
        return self._kernel(states, ngrams, places, float) @ self.duals_

    def read_ahead(self, rows: Rows, progress: Progress) -> None:
        self._states(rows, progress)

    def _with_targets(self, rows: Rows) -> Rows:
        """Spelt as in training. Where that had one target, rows without any share it."""
        names = self.targets_
        if len(names) == 1:
            only = next(iter(names.values()))
            rows = [row if only and target_of(row) else {**row, "target": only} for row in rows]
        return [{**row, "target": names.get(target_of(row), row.get("target", ""))} for row in rows]

    def _places(self, rows: Rows) -> np.ndarray:
        places = {target: place for place, target in enumerate(self.targets_)}
        return np.array([places.get(target_of(row), -1) for row in self._with_targets(rows)])

    def _states(self, rows: Rows, progress: Progress) -> np.ndarray:
        if self.encoder_ == extra.NO_ENCODER:
            return np.zeros((len(rows), 0))
        hypothesis = "" if embeddings.entailment_label(self.encoder_) is None else self.hypothesis
        read = embeddings.read(self.encoder_, passages(self._with_targets(rows), hypothesis), progress)
        return read.states[:, VIEWS].reshape(len(rows), -1)

    def _closeness(self, states: np.ndarray, dtype: Any) -> np.ndarray:
        own, known = (
            (each.astype(dtype) - self.centre_) / self.spread_
            for each in (states, self.states_.tensors["states"])
        )
        return rbf_kernel(own, known, gamma=GAMMA)

    def _near_landmarks(self, states: np.ndarray, dtype: Any) -> np.ndarray:
        ones = np.ones((len(states), 1), dtype)
        return np.hstack([ones, self._closeness(states, dtype)]) if states.size else ones

    def _kernel(
        self, states: np.ndarray, ngrams: Any, places: np.ndarray, dtype: Any = np.float32
    ) -> np.ndarray:
        same = places[:, None] == self.places_
        alike = (1 + (self.weight * self._closeness(states, dtype) if states.size else 0)) * (1 + same)
        return (
            alike + NGRAMS * (ngrams @ self.ngrams_.T).toarray() * np.where(same, 1, NGRAMS_SHARED)
        ).astype(dtype)

    def ablations(self) -> dict[str, dict[str, Any]]:
        reads = self.weight and self.encoder != extra.NO_ENCODER
        return super().ablations() | ({"encoder": {"weight": 0.0}} if reads else {})

    def fit_warnings(self) -> list[str]:
        idle = "The feature set 'related' adds nothing here: the targets learn from each other anyway."
        return [idle] if "related" in self.features else []

    def warnings(self, rows: Rows) -> list[str]:
        warnings, rows = [], self._with_targets(rows)
        if unseen := [own for target, own in by_target(rows).items() if target not in self.targets_]:
            warnings.append(
                f"{rows_have(sum(map(len, unseen)))} no target, or one that was not in the training data "
                f"({quoted(target_name(rows, own) for own in unseen)}); the answer comes from all targets."
            )
        return warnings + empty_text_warnings(rows)

    def told(self, goals: dict[str, tuple[int, int]], count: int) -> list[dict[str, Any]]:
        """For each label: the goal that speaks for it, and with which sign."""
        told = []
        for place, target in enumerate(self.targets_.values()):
            own = self.places_ == place
            if count and own.sum() >= 10:
                if hasattr(self, "slopes_"):
                    slopes = self.slopes_.of_target(place)
                else:
                    slopes = NGRAMS * (self.ngrams_[own].T @ self.duals_[own])
                by_label = {label: sign * slopes[:, goal] for label, (goal, sign) in goals.items()}
                told += telling(target, self.features_.names(), by_label, count)
        return told


class FrozenClassifier(Classifier, Frozen, stored_as="FrozenClassifier", keeps="calibration_ majority_"):
    self_trains = True

    def fit(self, rows: Rows, y: ArrayLike, progress: Progress = silent) -> Self:
        codes = self.learn_classes(y)
        self.majority_ = Majority().fit(rows, y)
        left_out = self.learn(rows, self.classes_[codes], np.eye(len(self.classes_))[codes], progress)
        self.calibration_ = Calibration(left_out, codes)
        return self

    def predict_proba(self, rows: Rows) -> np.ndarray:
        return self.majority_.where_no_text(rows, self.calibration_.probabilities(self.outputs(rows)))

    def telling_features(self, count: int) -> list[dict[str, Any]]:
        return self.told({label: (goal, 1) for goal, label in enumerate(self.classes_.tolist())}, count)


class FrozenRegression(RegressorMixin, Frozen, stored_as="FrozenRegression", keeps="error_ means_ range_"):
    """Predictions stay within the range of the training scores."""

    def fit(self, rows: Rows, y: ArrayLike, progress: Progress = silent) -> Self:
        y = np.asarray(y, dtype=float)
        self.means_, self.range_ = Mean().fit(rows, y), np.array([y.min(), y.max()])
        self.error_ = float(np.sqrt(np.mean((self.learn(rows, y, y[:, None], progress)[:, 0] - y) ** 2)))
        return self

    def answer(self, rows: Rows) -> Predictions:
        return self.means_.completing(rows, self.outputs(rows)[:, 0].clip(*self.range_), self.error_)

    def telling_features(self, count: int) -> list[dict[str, Any]]:
        return self.told({"high": (0, 1), "low": (0, -1)}, count)
