"""Stance by entailment, for a target with no labels yet (Yin et al. 2019)."""

from typing import Annotated, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field
from scipy.special import softmax

from classifiers.estimators.errors import BadExamples, BadSetting, quoted, rows_have
from classifiers.estimators.estimator import Classifier
from classifiers.estimators.models.targets import by_target, target_name
from classifiers.estimators.neural import embeddings, encoders
from classifiers.estimators.neural.embeddings import AGAINST, IN_FAVOR, Hypothesis, passages
from classifiers.estimators.recipe import Progress, Rows, share_of, silent
from classifiers.estimators.rows import polar_labels

LABELS = ["favor", "against", "none"]


class ZeroShot(Classifier, stored_as="ZeroShot", keeps="encoder_ fingerprint_ target_"):
    """Asks whether the text entails being in favor, and being against. Of labels, it takes only the spelling."""

    needs_labels = False

    encoder: encoders.EncoderName = encoders.ENTAILMENT
    favor: Hypothesis = IN_FAVOR
    against: Hypothesis = AGAINST
    threshold: Annotated[
        float, Field(ge=-20, le=20, description="Log odds of entailment below which there is no stance.")
    ] = -3.0

    def fit(self, rows: Rows, y: ArrayLike, progress: Progress = silent) -> Self:
        labels = np.unique(np.asarray(y, dtype=str)).tolist() or LABELS
        polar = [labels[place] for place in polar_labels(labels)]
        if not polar or len(labels) > len(LABELS):
            raise BadExamples(
                f"Zero-shot stance knows favor, against and one label for neither, not {quoted(labels)}."
            )
        self.classes_ = np.array(polar + [label for label in labels if label not in polar])
        progress(0, "Finding the encoder")
        self.encoder_ = encoders.lasting_name(self.encoder)
        if embeddings.entailment_label(self.encoder_) is None:
            raise BadSetting(
                f"The encoder '{self.encoder}' has no output for entailment. "
                f"Choose one that has, such as {encoders.ENTAILMENT}."
            )
        self.fingerprint_ = encoders.fingerprint(self.encoder_)
        targets = list(by_target(rows).values())
        self.target_ = target_name(rows, targets[0]) if len(targets) == 1 else ""
        return self

    def read_ahead(self, rows: Rows, progress: Progress) -> None:
        self._odds(rows, progress)

    def predict_proba(self, rows: Rows) -> np.ndarray:
        encoders.require_same(self.encoder_, self.fingerprint_)
        odds = np.column_stack([*self._odds(rows, silent), np.full(len(rows), self.threshold)])
        odds[self._unanswerable(rows), :2] = self.threshold - 0.01
        return softmax(odds[:, : len(self.classes_)], axis=1)

    def _aimed(self, rows: Rows) -> Rows:
        return [{**row, "target": row.get("target", "").strip() or self.target_} for row in rows]

    def _odds(self, rows: Rows, progress: Progress) -> list[np.ndarray]:
        return [
            embeddings.read(
                self.encoder_, passages(self._aimed(rows), each), share_of(progress, number, 2)
            ).entailment
            for number, each in enumerate((self.favor, self.against))
        ]

    def _unanswerable(self, rows: Rows) -> np.ndarray:
        return np.array(
            [not (text.strip() and asked) for text, asked in passages(self._aimed(rows), self.favor)]
        )

    def fit_warnings(self) -> list[str]:
        return ["A zero-shot model learns from no labels, so its confidence is not calibrated."]

    def warnings(self, rows: Rows) -> list[str]:
        count = int(self._unanswerable(rows).sum())
        return [f"{rows_have(count)} no text or no target; the answer is a guess."] if count else []
