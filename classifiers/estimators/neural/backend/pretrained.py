"""Loading a pretrained encoder, and turning texts into its inputs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError
from tokenizers import Encoding, Tokenizer
from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification, AutoTokenizer
from transformers.utils import logging

from classifiers.estimators.neural.backend.hardware import one_at_a_time, seeded, tensor
from classifiers.estimators.neural.cache import Passage
from classifiers.estimators.neural.encoders import NoEncoder, locate

MOST_TOKENS = 256

logging.set_verbosity_error()
logging.disable_progress_bar()


@contextmanager
def _reading(encoder: str) -> Iterator[None]:
    try:
        yield
    except NoEncoder:
        raise
    except (OSError, ValueError, KeyError, RuntimeError, ImportError, SafetensorError) as error:
        cause = str(error).strip().partition("\n")[0][:200]
        raise NoEncoder(f"The encoder '{encoder}' cannot be loaded: {cause}") from None


def load_network(encoder: str, dtype: torch.dtype = torch.float32, *, with_head: bool = False) -> Any:
    """No code that comes with the encoder is run."""
    loader = AutoModelForSequenceClassification if with_head else AutoModel
    with _reading(encoder), seeded(0):
        return loader.from_pretrained(locate(encoder), dtype=dtype, trust_remote_code=False).eval()


def empty_network(config: dict[str, Any]) -> Any:
    return AutoModel.from_config(AutoConfig.for_model(**config), dtype=torch.float32, trust_remote_code=False)


class Pieces:
    """An encoder's tokenizer. A passage is cut to `most` tokens, its longer text first."""

    def __init__(self, tokenizer: Tokenizer, pad: int, typed: bool, most: int) -> None:
        self.tokenizer, self.pad, self.typed, self.most = tokenizer, pad, typed, most
        tokenizer.no_padding()
        tokenizer.enable_truncation(most)

    @classmethod
    def of(cls, encoder: str, config: Any, most: int = MOST_TOKENS) -> "Pieces":
        with _reading(encoder), one_at_a_time:
            loaded = AutoTokenizer.from_pretrained(locate(encoder), trust_remote_code=False)
            if len(loaded) <= len(loaded.all_special_tokens) or not hasattr(loaded, "backend_tokenizer"):
                raise ValueError("it has no tokenizer.json.")
        # RoBERTa's first two positions are reserved.
        most = min(most, getattr(config, "max_position_embeddings", most + 2) - 2)
        typed = getattr(config, "type_vocab_size", 0) > 1 and "token_type_ids" in loaded.model_input_names
        return cls(loaded.backend_tokenizer, loaded.pad_token_id or 0, typed, most)

    def saved(self) -> dict[str, Any]:
        return {"tokenizer": self.tokenizer.to_str(), "pad": self.pad, "typed": self.typed, "most": self.most}

    @classmethod
    def restored(cls, saved: dict[str, Any]) -> "Pieces":
        return cls(Tokenizer.from_str(saved["tokenizer"]), saved["pad"], saved["typed"], saved["most"])

    def encode(self, passages: Sequence[Passage]) -> list[Encoding]:
        longest = 20 * self.most
        return [self.tokenizer.encode(text[:longest], other[:longest] or None) for text, other in passages]

    def inputs(self, encodings: Sequence[Encoding]) -> dict[str, torch.Tensor]:
        inputs = {
            "input_ids": padded([each.ids for each in encodings], self.pad),
            "attention_mask": padded([each.attention_mask for each in encodings]),
        }
        return inputs | (
            {"token_type_ids": padded([each.type_ids for each in encodings])} if self.typed else {}
        )


def padded(sequences: Sequence[Sequence[int]], pad: int = 0) -> torch.Tensor:
    table = np.full((len(sequences), max(1, *map(len, sequences))), pad, dtype=np.int64)
    for row, sequence in zip(table, sequences, strict=True):
        row[: len(sequence)] = sequence
    return tensor(table)


def masked_mean(states: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
    weights = mask.unsqueeze(-1).float()
    return (states * weights).sum(1) / weights.sum(1).clamp(min=1)


def by_length(lengths: Sequence[int], tokens: int) -> Iterator[list[int]]:
    """Batches of about so many tokens, of passages that are about equally long."""
    batch: list[int] = []
    for index in np.argsort(lengths, kind="stable").tolist():
        if batch and (len(batch) + 1) * lengths[index] > tokens:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
