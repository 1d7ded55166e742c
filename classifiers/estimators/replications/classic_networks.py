"""The five classic networks, on the user's word vectors or an encoder's input embeddings."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, ClassVar

from pydantic import Field

from classifiers.estimators.neural.encoders import SMALL, EncoderName
from classifiers.estimators.neural.networks import NetworkClassifier
from classifiers.estimators.neural.schedule import Schedule, Width
from classifiers.estimators.recipe import Rows

if TYPE_CHECKING:
    from classifiers.estimators.neural.backend.classifying import Network
    from classifiers.estimators.replications.backend.words import Words


class WordSettings(Schedule):
    encoder: EncoderName = SMALL
    vectors: Annotated[str, Field(max_length=500, description="A file of word vectors, in its place.")] = ""
    units: Width = 64


class OnWords(NetworkClassifier, WordSettings):
    architecture: ClassVar[str]
    """Its class in `backend.architectures`, which is imported only to compute."""

    def new_network(self, rows: Rows) -> "Network":
        from classifiers.estimators.replications.backend.words import Words

        words = Words.of_file(Path(self.vectors), rows) if self.vectors else Words.of_encoder(self.encoder)
        self.layout_ = words.layout()
        return self._network(words)

    def empty_network(self) -> "Network":
        from classifiers.estimators.replications.backend.words import Words

        return self._network(Words.empty(self.layout_))

    def _network(self, words: "Words") -> "Network":
        from classifiers.estimators.replications.backend import architectures

        return getattr(architectures, self.architecture)(words, self.units)


class BiLSTM(OnWords, stored_as="BiLSTM"):
    """A bidirectional LSTM, pooled by its strongest states (Graves, Schmidhuber 2005)."""

    architecture = "BiLSTMNetwork"
    reads_target = False


class KimCNN(OnWords, stored_as="KimCNN"):
    """Filters over three, four and five words (Kim 2014)."""

    architecture = "KimCNNNetwork"
    reads_target = False


class TAN(OnWords, stored_as="TAN"):
    """A BiLSTM whose states are weighed by how their words go with the target (Du et al. 2017)."""

    architecture = "TANNetwork"


class ATGRU(OnWords, stored_as="ATGRU"):
    """A bidirectional GRU whose states are weighed by how they go with the target (Zhou et al. 2017)."""

    architecture = "ATGRUNetwork"


class GCAE(OnWords, stored_as="GCAE"):
    """Convolutions, gated by other convolutions and the target (Xue, Li 2018)."""

    architecture = "GCAENetwork"
