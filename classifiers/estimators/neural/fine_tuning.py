"""A transformer fine-tuned on target and text, alone or with the help of unlabelled texts."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, Literal

import numpy as np
from pydantic import Field

from classifiers.estimators.errors import BadExamples
from classifiers.estimators.examples import Examples
from classifiers.estimators.neural.encoders import SMALL, EncoderName
from classifiers.estimators.neural.networks import NetworkClassifier
from classifiers.estimators.neural.schedule import Epochs, Patience, Rate
from classifiers.estimators.recipe import MODEL_LABELLED, Progress, Recipe, Rows, share_of
from classifiers.estimators.targets import by_target

if TYPE_CHECKING:
    from classifiers.estimators.neural.backend.classifying import Network


class FineTuned(NetworkClassifier, stored_as="FineTuned"):
    """The saved model holds the whole encoder, so it predicts without the hub."""

    encoder: EncoderName = SMALL
    context: Annotated[Literal["target", "thread"], Field(description="With thread, the parents too.")] = (
        "target"
    )
    tokens: Annotated[int, Field(ge=16, le=4096, description="The most that are read of a row.")] = 128
    epochs: Epochs = 4
    patience: Patience = 2
    learning_rate: Rate = 1e-4

    def new_network(self, rows: Rows) -> "Network":
        from classifiers.estimators.neural.backend.transformer import Transformer

        network = Transformer.pretrained(self.encoder, self.tokens, self.context == "thread")
        self.layout_ = network.layout()
        return network

    def empty_network(self) -> "Network":
        from classifiers.estimators.neural.backend.transformer import Transformer

        return Transformer.empty(self.layout_, self.context == "thread")

    def inputs(self) -> list[str]:
        return ["text", "thread"] if self.context == "thread" else ["text"]


class NoisyStudent(FineTuned, stored_as="NoisyStudent"):
    """A teacher labels the unlabelled texts. A fresh student learns from both kinds with some of their words
    hidden, and teaches the next (Xie et al. 2020; for stance, Glandt et al. 2021)."""

    needs_unlabelled = True

    students: Annotated[int, Field(ge=1, le=10, description="Each is taught by the one before.")] = 1
    noise: Annotated[float, Field(ge=0, le=0.5, description="The share of tokens hidden from them.")] = 0.1

    def fit_with(
        self, examples: Examples, pool: Rows, recipe: Recipe, progress: Progress
    ) -> list[dict[str, Any]]:
        lesson, stages = self.lesson(examples.rows, examples.y), self.students + 1
        self.learn(lesson, share_of(progress, 0, stages, "Teacher"))
        added: list[dict[str, Any]] = []
        for number in range(1, stages):
            shares = self.predict_proba(pool) if pool else lesson.shares[:0]
            if not (chosen := _surest(pool, shares, recipe)):
                break
            added = [
                {
                    **pool[index],
                    "label": str(self.classes_[shares[index].argmax()]),
                    "confidence": round(float(shares[index].max()), 4),
                    "source": MODEL_LABELLED,
                }
                for index in chosen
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


class DomainAdversarial(FineTuned, stored_as="DomainAdversarial"):
    """Learns the labels, and to hide from a critic whether a text is a labelled or an unlabelled one, so that
    what it learns carries over to the unlabelled target (Ganin et al. 2016)."""

    needs_unlabelled = True
    adapts = True

    strength: Annotated[float, Field(ge=0, le=10, description="The weight of fooling the critic.")] = 0.1

    def fit_with(
        self, examples: Examples, pool: Rows, recipe: Recipe, progress: Progress
    ) -> list[dict[str, Any]]:
        if not pool:
            raise BadExamples(
                "Every unlabelled text is among the labelled ones, so there is nothing to adapt to."
            )
        lesson = replace(self.lesson(examples.rows, examples.y), unlabelled=pool)
        self.learn(lesson, progress, adversary=self.strength)
        return []
