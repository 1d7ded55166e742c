"""A transformer fine-tuned on target and text, which may also adapt to an unlabelled target."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from classifiers.estimators.errors import BadExamples
from classifiers.estimators.examples import Examples
from classifiers.estimators.neural.encoders import SMALL, EncoderName
from classifiers.estimators.neural.networks import NetworkClassifier
from classifiers.estimators.neural.schedule import Epochs, Patience, Rate
from classifiers.estimators.recipe import Progress, Recipe, Row, Rows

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


class DomainAdversarial(FineTuned, stored_as="DomainAdversarial"):
    """Learns the labels, and to hide from a critic whether a text is a labelled or an unlabelled one, so that
    what it learns carries over to the unlabelled target (Ganin et al. 2016)."""

    needs_unlabelled = True
    adapts = True

    strength: Annotated[float, Field(ge=0, le=10, description="The weight of fooling the critic.")] = 0.1

    def fit_with(self, examples: Examples, pool: Rows, recipe: Recipe, progress: Progress) -> list[Row]:
        if not pool:
            raise BadExamples(
                "Every unlabelled text is among the labelled ones, so there is nothing to adapt to."
            )
        lesson = replace(self.lesson(examples.rows, examples.y), unlabelled=pool)
        self.learn(lesson, progress, adversary=self.strength)
        return []
