"""Fixed vectors of words or word pieces, and the base of the networks that read them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers
from torch import nn

from classifiers.estimators.neural.backend import pretrained
from classifiers.estimators.neural.backend.classifying import EncodedRow, Network
from classifiers.estimators.neural.backend.pretrained import Pieces, masked_mean, padded
from classifiers.estimators.recipe import Rows
from classifiers.estimators.replications.word_vectors import read_vectors

UNKNOWN = "[unknown word]"


class Words(nn.Module):
    table: torch.Tensor

    def __init__(self, pieces: Pieces, table: torch.Tensor) -> None:
        super().__init__()
        self.pieces, self.size = pieces, table.shape[1]
        self.register_buffer("table", table.half())

    @classmethod
    def of_encoder(cls, name: str) -> "Words":
        encoder = pretrained.load_network(name)
        return cls(Pieces.of(name, encoder.config), _standard(encoder.get_input_embeddings().weight.detach()))

    @classmethod
    def of_file(cls, path: Path, rows: Rows) -> "Words":
        lower = normalizers.Sequence([normalizers.NFKC(), normalizers.Lowercase()])
        split = pre_tokenizers.Whitespace()
        texts = (lower.normalize_str(f"{row['text']} {row.get('target', '')}") for row in rows)
        vectors = read_vectors(path, {word for text in texts for word, _ in split.pre_tokenize_str(text)})
        vectors.pop(UNKNOWN, None)
        places = {word: place for place, word in enumerate([UNKNOWN, *vectors])}
        tokenizer = Tokenizer(models.WordLevel(places, UNKNOWN))
        tokenizer.normalizer, tokenizer.pre_tokenizer = lower, split
        table = _standard(torch.from_numpy(np.array(list(vectors.values()))))
        pieces = Pieces(tokenizer, 0, False, pretrained.MOST_TOKENS)
        return cls(pieces, torch.cat([torch.zeros_like(table[:1]), table]))

    def layout(self) -> dict[str, Any]:
        return {"pieces": self.pieces.saved(), "shape": list(self.table.shape)}

    @classmethod
    def empty(cls, layout: dict[str, Any]) -> "Words":
        return cls(Pieces.restored(layout["pieces"]), torch.empty(layout["shape"], dtype=torch.half))

    def ids(self, texts: list[str]) -> list[list[int]]:
        """At least one for each text."""
        return [
            [token for token, added in zip(each.ids, each.special_tokens_mask, strict=True) if not added]
            or [self.pieces.pad]
            for each in self.pieces.encode([(text, "") for text in texts])
        ]

    def forward(self, ids: Sequence[list[int]]) -> tuple[torch.Tensor, torch.Tensor]:
        """The vectors, which are 0 past a text's end, and the mask of those before it."""
        mask = padded([[1] * len(each) for each in ids]).bool()
        return self.table[padded(ids)].float() * mask[..., None], mask


def _standard(table: torch.Tensor) -> torch.Tensor:
    """At one scale, so that one learning rate suits vectors from any source."""
    centred = table - table.mean(0)
    return centred / (2 * centred.std()).clamp(min=1e-6)


class WordNetwork(Network):
    """An architecture is its `read`: from the text's word vectors, their mask and the target's mean vector."""

    def __init__(self, words: Words, width: int) -> None:
        super().__init__()
        self.words, self.width, self.forget = words, width, nn.Dropout1d(0.1)

    def read(self, text: torch.Tensor, mask: torch.Tensor, target: torch.Tensor) -> torch.Tensor:
        raise NotImplementedError

    def samples(self, rows: Rows) -> list[EncodedRow]:
        texts, targets = (self.words.ids([row.get(name, "") for row in rows]) for name in ("text", "target"))
        return [EncodedRow((text, target), len(text)) for text, target in zip(texts, targets, strict=True)]

    def forward(self, samples: Sequence[EncodedRow]) -> torch.Tensor:
        texts, targets = zip(*(sample.tokens for sample in samples), strict=True)
        text, mask = self.words(texts)
        return self.read(self.forget(text), mask, masked_mean(*self.words(targets)))
