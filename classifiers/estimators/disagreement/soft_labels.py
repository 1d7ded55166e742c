"""Which share of people would give a text each label."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax

from classifiers.estimators.disagreement.heads import fit_weights
from classifiers.estimators.disagreement.judged import JudgedTexts
from classifiers.estimators.errors import BadSetting
from classifiers.estimators.estimator import Classifier
from classifiers.estimators.examples import Examples
from classifiers.estimators.models.stance import Majority
from classifiers.estimators.models.targets import by_target
from classifiers.estimators.neural import extra
from classifiers.estimators.neural.encoders import EncoderOrNone
from classifiers.estimators.neural.frozen import Frozen
from classifiers.estimators.recipe import Progress, Rows, between, silent

USUAL_SLOPE = 2.0
"""Of a label's log odds on its share, where two labels are equally frequent."""
STIFFNESS = 0.1


class Prior(Majority, stored_as="Prior"):
    """Each target's shares of the judgments, drawn towards those of all targets by one text's worth."""

    def fit(self, rows: Rows, y: ArrayLike, progress: Progress = silent) -> Self:
        codes = self.learn_classes(y)
        self.overall_, self.shares_ = np.bincount(codes) / len(codes), {}
        for target, own in by_target(rows).items():
            texts = len({rows[index]["text"] for index in own})
            shares = np.bincount(codes[own], minlength=len(self.classes_)) / len(own)
            self.shares_[target] = (texts * shares + self.overall_) / (texts + 1)
        return self


class SoftLabels(Classifier, Frozen, stored_as="SoftLabels", keeps="head_ prior_"):
    """Ridge regression learns each text's shares of the labels. What it says of texts that it has not seen is then
    turned into probabilities by a logistic regression, which minimises the cross-entropy."""

    does_without_encoder = True

    encoder: EncoderOrNone = ""

    def _suited(self, rows: Rows, y: np.ndarray) -> str:
        return super()._suited(rows, y) if extra.by_default() else extra.NO_ENCODER

    def settle(self, examples: Examples) -> None:
        super().settle(examples)
        if self.encoder != extra.NO_ENCODER and not extra.installed():
            raise BadSetting(f"An encoder {extra.MISSING}")

    def fit(self, rows: Rows, y: ArrayLike, progress: Progress = silent) -> Self:
        texts = JudgedTexts(rows, self.learn_classes(y), self.inputs())
        self.learn_shares(rows, y, texts, texts.shares, progress)
        return self

    def learn_shares(
        self, rows: Rows, y: ArrayLike, texts: JudgedTexts, goals: np.ndarray, progress: Progress
    ) -> np.ndarray:
        """The first `goals` are the shares. Returns each text's outputs from a model that has not seen it."""
        self.prior_ = Prior().fit(rows, y)
        commonest, weights = self.classes_[texts.counts.argmax(axis=1)], texts.weights / texts.weights.mean()
        outputs = self.learn(texts.rows, commonest, goals, between(progress, 0, 0.95), weights)
        inputs, odds = self._before_head(outputs)
        counts, everyone = texts.shares * texts.weights[:, None], np.zeros(len(inputs), dtype=int)
        self.head_ = fit_weights(inputs, counts, odds, everyone, np.full(inputs.shape[1], STIFFNESS))[0]
        return outputs

    def gains(self, outputs: np.ndarray) -> np.ndarray:
        """How far each label's share lies above its usual one."""
        return (outputs - self.mean_)[:, : len(self.classes_)]

    def _before_head(self, outputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A share has less room below its mean than above, or more, so the two sides get a slope each."""
        gains = self.gains(outputs)
        inputs = np.column_stack([np.ones(len(gains)), gains, gains.clip(max=0)])
        return inputs, np.log(self.mean_[: len(self.classes_)]) + USUAL_SLOPE * gains

    def population_odds(self, outputs: np.ndarray) -> np.ndarray:
        inputs, odds = self._before_head(outputs)
        return odds + inputs @ self.head_

    def odds(self, rows: Rows, outputs: np.ndarray) -> np.ndarray:
        return self.population_odds(outputs)

    def predict_proba(self, rows: Rows) -> np.ndarray:
        return self.prior_.where_no_text(rows, softmax(self.odds(rows, self.outputs(rows)), axis=1))

    def telling_features(self, count: int) -> list[dict[str, Any]]:
        return self.told({label: (goal, 1) for goal, label in enumerate(self.classes_.tolist())}, count)
