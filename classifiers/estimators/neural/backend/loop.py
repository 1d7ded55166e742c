"""The one training loop: seeded, stopped early, and cancelled by whatever its progress callback raises."""

from collections.abc import Callable
from math import ceil

import numpy as np
import torch
from torch import nn

from classifiers.estimators.errors import BadSetting
from classifiers.estimators.estimator import NetworkWeights
from classifiers.estimators.neural.backend.hardware import device, fast_type, seeded
from classifiers.estimators.neural.schedule import Schedule
from classifiers.estimators.recipe import Progress

WARM_UP = 0.1
CRITIC_RATE = 3e-3
SORTED_BATCHES = 8

Loss = Callable[[np.ndarray, float], torch.Tensor]
"""Of the examples at these indices, when this share of the training is done."""


def train(
    network: nn.Module,
    loss: Loss,
    merit: Callable[[], tuple[float, ...]],
    lengths: np.ndarray,
    schedule: Schedule,
    progress: Progress,
    *,
    mixed: bool = False,
    critic: nn.Module | None = None,
) -> int:
    """Leaves the network as it was after the epoch of the highest `merit`, and returns that epoch.

    There is an example for each of `lengths`. `mixed` computes in bfloat16 where that is faster.
    A `critic` learns beside the network. It starts from nothing, so it has a rate of its own.
    """
    random = np.random.default_rng(schedule.seed)
    learned = [parameter for parameter in network.parameters() if parameter.requires_grad]
    groups = [{"params": learned, "peak": schedule.learning_rate}]
    if critic is not None:
        groups.append({"params": list(critic.parameters()), "peak": CRITIC_RATE})
    optimiser = torch.optim.AdamW(groups, fused=True)
    steps, step = schedule.epochs * ceil(len(lengths) / schedule.batch), 0
    mixed = mixed and fast_type() == torch.bfloat16
    best: tuple[float, ...] = ()
    best_epoch, kept = 0, list[torch.Tensor]()
    for epoch in range(1, schedule.epochs + 1):
        network.train()
        for batch in _batches(lengths, schedule.batch, random):
            progress(step / steps, f"Epoch {epoch} of at most {schedule.epochs}")
            pace = min((step + 1) / (WARM_UP * steps), 1 - step / steps)
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * pace
            with seeded(int(random.integers(2**32))), torch.autocast(device().type, torch.bfloat16, mixed):
                error = loss(batch, step / steps)
            if not error.isfinite():
                raise BadSetting("Training diverged. Lower the setting 'learning_rate'.")
            error.backward()
            nn.utils.clip_grad_norm_(learned, 1.0)
            optimiser.step()
            optimiser.zero_grad()
            step += 1
        network.eval()
        with torch.no_grad():
            reached = merit()
        if reached > best:
            best, best_epoch = reached, epoch
            kept = [parameter.detach().to("cpu", copy=True) for parameter in learned]
        elif epoch - best_epoch >= schedule.patience:
            break
    for parameter, value in zip(learned, kept, strict=True):
        parameter.data.copy_(value)
    return best_epoch


def _batches(lengths: np.ndarray, size: int, random: np.random.Generator) -> list[np.ndarray]:
    """Shuffled, but of similar lengths within a batch, so that little time goes on padding."""
    shuffled, run = random.permutation(len(lengths)), size * SORTED_BATCHES
    order = shuffled[np.lexsort((lengths[shuffled], np.arange(len(lengths)) // run))]
    return [order[start : start + size] for start in random.permutation(range(0, len(order), size))]


def weights_of(network: nn.Module) -> NetworkWeights:
    return NetworkWeights(
        {name: value.cpu().contiguous().numpy() for name, value in network.state_dict().items()}
    )


def restore(network: nn.Module, weights: NetworkWeights) -> None:
    network.load_state_dict({name: torch.from_numpy(value) for name, value in weights.tensors.items()})
    network.to(device()).eval()
