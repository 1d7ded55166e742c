"""Where and in which precision to compute, and how threads share PyTorch's one source of randomness."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import RLock

import numpy as np
import torch

one_at_a_time = RLock()
"""Also held to load an encoder: transformers imports its parts late, which two threads cannot do at once."""


@cache
def device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


@cache
def fast_type() -> torch.dtype:
    """bfloat16 where the hardware computes in it: elsewhere it is emulated, and slower than float32."""
    if device().type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device().type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.bfloat16 if native else torch.float32


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Whatever draws random numbers goes in here, so that other threads cannot change them."""
    with one_at_a_time:
        torch.manual_seed(seed)
        yield


def tensor(values: np.ndarray) -> torch.Tensor:
    """On the device, and in float32 if they are fractions."""
    return torch.tensor(values, dtype=torch.float32 if values.dtype.kind == "f" else None, device=device())
