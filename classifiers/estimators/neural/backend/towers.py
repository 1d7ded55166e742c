"""A Siamese network: one tower for both assertions, and the cosine of what it makes of them."""

import numpy as np
import torch
from torch import nn

from classifiers.estimators.estimator import NetworkWeights
from classifiers.estimators.neural.backend import loop
from classifiers.estimators.neural.backend.hardware import device, seeded, tensor
from classifiers.estimators.neural.schedule import Schedule
from classifiers.estimators.recipe import Progress

PLACES = 64


class Tower(nn.Module):
    def __init__(self, size: int, units: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Dropout(0.2), nn.Linear(size, units), nn.GELU(), nn.Linear(units, PLACES)
        )
        self.scale = nn.Parameter(torch.tensor([0.7]))

    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        """The product of two places is the predicted similarity."""
        return nn.functional.normalize(self.layers(vectors)) * self.scale


def teach(
    vectors: np.ndarray,
    similarity: np.ndarray,
    taught: np.ndarray,
    checked: np.ndarray,
    units: int,
    schedule: Schedule,
    progress: Progress,
) -> NetworkWeights:
    """`taught` and `checked` weigh each pair: for learning, and for deciding when to stop."""
    with seeded(schedule.seed):
        tower = Tower(vectors.shape[1], units).to(device())
    inputs, goals, learning, checking = map(tensor, (vectors, similarity, taught, checked))
    members = np.flatnonzero(taught.any(axis=1))

    def error(chosen: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
        places, pairs = tower(inputs[chosen]), (chosen[:, None], chosen)
        squared = (places @ places.T - goals[pairs]) ** 2
        return (weights[pairs] * squared).sum() / weights[pairs].sum().clamp(min=1e-6)

    everything = tensor(np.arange(len(vectors)))
    loop.train(
        tower,
        lambda batch, done: error(tensor(members[batch]), learning),
        lambda: (-float(error(everything, checking)),),
        np.ones(len(members)),
        schedule,
        progress,
    )
    return loop.weights_of(tower)


def place(weights: NetworkWeights, units: int, vectors: np.ndarray) -> np.ndarray:
    with seeded(0):
        tower = Tower(vectors.shape[1], units)
    loop.restore(tower, weights)
    with torch.no_grad():
        return tower.cpu().double()(torch.from_numpy(vectors).double()).numpy()
