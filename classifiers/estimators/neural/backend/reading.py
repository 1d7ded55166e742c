"""One pass of a frozen encoder over passages."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from tokenizers import Encoding

from classifiers.estimators.neural.backend import pretrained
from classifiers.estimators.neural.backend.hardware import device, fast_type
from classifiers.estimators.neural.backend.pretrained import Pieces, masked_mean, padded
from classifiers.estimators.neural.cache import Passage

TOKENS_PER_BATCH = 2048


def read_batches(
    encoder: str, entailment: int | None, passages: Sequence[Passage]
) -> Iterator[dict[Passage, np.ndarray]]:
    """Per passage, the log odds of entailment followed by the views of `embeddings.Readings`."""
    network = pretrained.load_network(encoder, fast_type(), with_head=entailment is not None)
    network.to(device())
    pieces = Pieces.of(encoder, network.config)
    encodings = pieces.encode(passages)
    for batch in pretrained.by_length([len(each) for each in encodings], TOKENS_PER_BATCH):
        vectors = _read(network, pieces, [encodings[index] for index in batch], entailment)
        yield {passages[index]: vector for index, vector in zip(batch, vectors, strict=True)}


def _read(network: Any, pieces: Pieces, encodings: list[Encoding], entailment: int | None) -> np.ndarray:
    inputs = pieces.inputs(encodings)
    with torch.inference_mode():
        output = network(**inputs, output_hidden_states=True)
    first, second = (
        padded([[part == n for part in each.sequence_ids] for each in encodings]) for n in (0, 1)
    )
    second = torch.where(second.any(1, keepdim=True), second, inputs["attention_mask"])
    odds = torch.zeros(len(encodings), device=first.device)
    if entailment is not None:
        logits = output.logits.float()
        others = [label for label in range(logits.shape[1]) if label != entailment]
        odds = logits[:, entailment] - logits[:, others].logsumexp(1)
    views, depth = [odds[:, None]], len(output.hidden_states) - 1
    for layer in (depth, depth * 3 // 4):
        states = output.hidden_states[layer].float()
        views += [states[:, 0], masked_mean(states, first), masked_mean(states, second)]
    return torch.cat(views, dim=1).clamp(-6e4, 6e4).half().cpu().numpy()
