"""A pretrained transformer that reads a text together with its target."""

import json
from collections.abc import Sequence
from typing import Any

import torch

from classifiers.estimators.neural.backend.classifying import EncodedRow, Network
from classifiers.estimators.neural.backend.pretrained import Pieces, empty_network, load_network, masked_mean
from classifiers.estimators.recipe import Row, Rows


class Transformer(Network):
    dropout = 0.1
    mixed = True

    def __init__(self, encoder: Any, pieces: Pieces, thread: bool) -> None:
        super().__init__()
        self.encoder, self.pieces, self.thread = encoder, pieces, thread
        self.width = encoder.config.hidden_size
        # Words that training never sees, as in another language, must stay where the seen ones are.
        encoder.get_input_embeddings().requires_grad_(False)

    @classmethod
    def pretrained(cls, name: str, tokens: int, thread: bool) -> "Transformer":
        encoder = load_network(name)
        return cls(encoder, Pieces.of(name, encoder.config, tokens), thread)

    def layout(self) -> dict[str, Any]:
        return {"config": self.encoder.config.to_json_string(use_diff=False), "pieces": self.pieces.saved()}

    @classmethod
    def empty(cls, layout: dict[str, Any], thread: bool) -> "Transformer":
        return cls(empty_network(json.loads(layout["config"])), Pieces.restored(layout["pieces"]), thread)

    def samples(self, rows: Rows) -> list[EncodedRow]:
        encodings = self.pieces.encode([(row["text"], self._context(row)) for row in rows])
        return [EncodedRow(encoding, len(encoding)) for encoding in encodings]

    def _context(self, row: Row) -> str:
        """The nearest parent comes first, because the end is what gets cut."""
        parents = row["thread"].splitlines()[::-1] if self.thread else []
        return " | ".join(part for part in (row.get("target", "").strip(), *parents) if part)

    def forward(self, samples: Sequence[EncodedRow]) -> torch.Tensor:
        inputs = self.pieces.inputs([sample.tokens for sample in samples])
        if self.training and self.noise:
            mask = inputs["attention_mask"]
            mask[:, 1:] *= torch.rand(mask[:, 1:].shape, device=mask.device) >= self.noise
        return masked_mean(self.encoder(**inputs).last_hidden_state, inputs["attention_mask"])
