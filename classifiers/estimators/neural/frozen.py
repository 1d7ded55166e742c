"""A frozen encoder's states beside n-grams, for labels and for scores."""

from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field
from scipy.linalg import cholesky, get_lapack_funcs
from sklearn.base import RegressorMixin
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.utils import gen_batches

from classifiers.estimators.errors import quoted, rows_have
from classifiers.estimators.estimator import Classifier, NetworkWeights, Predictions, empty_text_warnings
from classifiers.estimators.examples import Examples
from classifiers.estimators.models.learners import Calibration, check_kernel_size
from classifiers.estimators.models.regression import Mean
from classifiers.estimators.models.stance import Majority
from classifiers.estimators.models.targets import OnFeatures, by_target, target_name, target_of, telling
from classifiers.estimators.neural import embeddings, encoders
from classifiers.estimators.neural.embeddings import IN_FAVOR, Hypothesis, passages
from classifiers.estimators.recipe import Progress, Rows, between, silent
from classifiers.estimators.rows import polar_labels

# Chosen by leaving out one row of SemEval's training file at a time.
VIEWS = [2, 4, 5]
GAMMA = 0.3
NGRAMS = 0.5
NGRAMS_SHARED = 0.2
PENALTIES = (0.5, 1.5, 5.0)
BATCH = 1000
READ_CHARACTERS = 1200
"""About as much of a text as an encoder reads."""
MOST_ENTAILMENT_CHARACTERS = 800_000
"""More can take the entailment model over half an hour on a core, so by default the small encoder reads them."""


class Frozen(
    OnFeatures,
    keeps="centre_ duals_ encoder_ features_ fingerprint_ mean_ ngrams_ places_ spread_ states_ targets_",
):
    """Kernel ridge regression. Two rows are alike by their states and by their n-grams, and more so when they
    have the same target: so each target has a model of its own that also learns from the others."""

    encoder: encoders.OptionalEncoder = ""
    hypothesis: Hypothesis = IN_FAVOR
    weight: Annotated[float, Field(ge=0, le=100, description="Of the encoder, against the features.")] = 1.0

    def settle(self, examples: Examples) -> None:
        self.encoder = self.encoder or self._suited(examples.rows, examples.y)

    def _suited(self, rows: Rows, y: np.ndarray) -> str:
        encoder = encoders.sentence_encoder_for([row["text"] for row in rows])
        stance = y.dtype.kind != "f" and polar_labels(np.unique(y).tolist()) and all(map(target_of, rows))
        short = sum(min(len(row["text"]), READ_CHARACTERS) for row in rows) <= MOST_ENTAILMENT_CHARACTERS
        return encoders.ENTAILMENT if stance and short and encoder == encoders.SMALL else encoder

    def can_fetch(self) -> bool:
        try:
            encoders.locate(self.encoder)
        except encoders.NoEncoder:
            return False
        return True

    def learn(self, rows: Rows, y: np.ndarray, goals: np.ndarray, progress: Progress) -> np.ndarray:
        """Returns what each row's `goals` are predicted to be from all the other rows."""
        check_kernel_size(len(rows), "a model of n-grams, or transformer")
        progress(0, "Finding the encoder")
        self.encoder_ = encoders.lasting_name(self.encoder or self._suited(rows, y))
        self.fingerprint_ = encoders.fingerprint(self.encoder_)
        targets = by_target(rows)
        self.targets_ = {target: target_name(rows, indices) for target, indices in targets.items()}
        self.places_ = self._places(rows)
        states = self._states(rows, between(progress, 0, 0.9))
        self.centre_ = states.mean(axis=0, dtype=np.float32)
        self.spread_ = states.std(axis=0, dtype=np.float32).clip(min=1e-3) * states.shape[1] ** 0.5
        self.states_ = NetworkWeights({"states": states})
        self.features_ = self._features()
        self.ngrams_ = self.features_.fit_transform(rows, y)
        batches = gen_batches(len(rows), BATCH)
        kernel = np.vstack(
            [self._kernel(states[part], self.ngrams_[part], self.places_[part]) for part in batches]
        )
        self.mean_, fits = goals.mean(axis=0), []
        for number, penalty in enumerate(PENALTIES):
            progress(0.9 + 0.1 * number / len(PENALTIES), "Choosing the penalty")
            fits.append(_ridge(kernel, goals - self.mean_, penalty))
        self.duals_, errors = min(fits, key=lambda fit: (fit[1] ** 2).sum())
        return goals - errors

    def outputs(self, rows: Rows) -> np.ndarray:
        encoders.require_same(self.encoder_, self.fingerprint_)
        states, places = self._states(rows, silent), self._places(rows)
        parts = [
            self._kernel(states[part], self.features_.transform(rows[part]), places[part], float)
            @ self.duals_
            for part in gen_batches(len(rows), BATCH)
        ]
        return self.mean_ + np.vstack(parts)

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
        hypothesis = "" if embeddings.entailment_label(self.encoder_) is None else self.hypothesis
        read = embeddings.read(self.encoder_, passages(self._with_targets(rows), hypothesis), progress)
        return read.states[:, VIEWS].reshape(len(rows), -1)

    def _kernel(
        self, states: np.ndarray, ngrams: Any, places: np.ndarray, dtype: Any = np.float32
    ) -> np.ndarray:
        own, known = (
            (each.astype(dtype) - self.centre_) / self.spread_
            for each in (states, self.states_.tensors["states"])
        )
        same = places[:, None] == self.places_
        alike = (1 + self.weight * rbf_kernel(own, known, gamma=GAMMA)) * (1 + same)
        return (
            alike + NGRAMS * (ngrams @ self.ngrams_.T).toarray() * np.where(same, 1, NGRAMS_SHARED)
        ).astype(dtype)

    def ablations(self) -> dict[str, dict[str, Any]]:
        return super().ablations() | ({"encoder": {"weight": 0.0}} if self.weight else {})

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

    def told(self, labels: list[str], duals: np.ndarray, count: int) -> list[dict[str, Any]]:
        told = []
        for place, target in enumerate(self.targets_.values()):
            own = self.places_ == place
            if count and own.sum() >= 10:
                slopes = NGRAMS * (self.ngrams_[own].T @ duals[own]).T
                told += telling(target, self.features_.names(), dict(zip(labels, slopes, strict=True)), count)
        return told


def _ridge(kernel: np.ndarray, goals: np.ndarray, penalty: float) -> tuple[np.ndarray, np.ndarray]:
    """The dual weights, and each row's error when it is left out (Rifkin, Lippert 2007)."""
    system = kernel.astype(float, order="F")
    system[np.diag_indices_from(system)] += penalty
    factor = cholesky(system, lower=True, overwrite_a=True)
    inverse, _ = get_lapack_funcs("trtri", (factor,))(factor, lower=True, overwrite_c=True)
    duals = inverse.T @ (inverse @ goals)
    return duals, duals / np.einsum("ij,ij->j", inverse, inverse)[:, None]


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
        return self.told(self.classes_.tolist(), self.duals_, count)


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
        return self.told(["high", "low"], self.duals_ * [1, -1], count)
