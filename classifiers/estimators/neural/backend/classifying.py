"""Teaching a network labels, and asking it for them."""

from collections.abc import Callable, Sequence
from math import tanh
from typing import Any, NamedTuple

import numpy as np
import torch
from scipy.special import log_softmax
from torch import nn
from torch.func import functional_call
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from classifiers.estimators.estimator import NetworkWeights
from classifiers.estimators.models.targets import target_of
from classifiers.estimators.neural.backend import loop
from classifiers.estimators.neural.backend.hardware import device, seeded, tensor
from classifiers.estimators.neural.backend.pretrained import by_length
from classifiers.estimators.neural.schedule import Lesson, Schedule
from classifiers.estimators.recipe import Progress, Rows

TOKENS_PER_BATCH = 4096


class EncodedRow(NamedTuple):
    """One row as a network takes it."""

    tokens: Any
    length: int


class Network(nn.Module):
    """From samples to a vector of `width` numbers each. `noise` is the share of tokens hidden in training."""

    width: int
    dropout = 0.5
    mixed = False
    noise = 0.0

    def samples(self, rows: Rows) -> list[EncodedRow]:
        raise NotImplementedError


class LabellingNetwork(nn.Module):
    """A network with an output layer for all targets, and a correction for each frequent one."""

    def __init__(self, body: Network, labels: int, targets: list[str]) -> None:
        super().__init__()
        self.body, self.dropout = body, nn.Dropout(body.dropout)
        self.shared = nn.Linear(body.width, labels)
        self.slopes = nn.Parameter(torch.zeros(len(targets) + 1, labels, body.width))
        self.places = {target: place for place, target in enumerate(targets, 1)}

    def layers_of(self, rows: Rows) -> np.ndarray:
        """Each row's own output layer, counted from 1, or else 0."""
        return np.array([self.places.get(target_of(row), 0) for row in rows])

    def forward(self, vectors: torch.Tensor, layers: torch.Tensor) -> torch.Tensor:
        vectors = self.dropout(vectors)
        return self.shared(vectors) + (self.slopes[layers] * vectors[:, None]).sum(2) * (layers > 0)[:, None]

    def logits(self, samples: Sequence[EncodedRow], layers: np.ndarray) -> np.ndarray:
        logits = np.zeros((len(samples), self.shared.out_features))
        for batch in by_length([sample.length for sample in samples], TOKENS_PER_BATCH):
            with torch.no_grad():
                vectors = self.body([samples[index] for index in batch])
                logits[batch] = self(vectors, tensor(layers[batch])).cpu().numpy()
        return logits


def contest(critic: nn.Module, own: torch.Tensor, foreign: torch.Tensor, strength: float) -> torch.Tensor:
    """The critic learns to tell the two apart, and what lies before them to leave it in doubt.

    That is the confusion loss of Tzeng et al. (2015). A reversed gradient rewards making the critic wrong
    instead, and so drives the two domains past each other.
    """
    both, domains = torch.cat([own, foreign]), tensor(np.repeat([0.0, 1.0], [len(own), len(foreign)]))
    fixed = {name: parameter.detach() for name, parameter in critic.named_parameters()}
    told, doubted = critic(both.detach())[:, 0].float(), functional_call(critic, fixed, both)[:, 0].float()
    confusion = binary_cross_entropy_with_logits(doubted, torch.full_like(domains, 0.5))
    return binary_cross_entropy_with_logits(told, domains) + strength * confusion


def teach(
    new_network: Callable[[Rows], Network],
    lesson: Lesson,
    schedule: Schedule,
    progress: Progress,
    noise: float = 0,
    adversary: float = 0,
) -> tuple[NetworkWeights, int, np.ndarray]:
    """The weights after the best epoch, that epoch, and the logits of the rows held back."""
    with seeded(schedule.seed):
        body = new_network(lesson.rows)
        labeller = LabellingNetwork(body, lesson.shares.shape[1], lesson.targets).to(device())
        critic = nn.Sequential(nn.Linear(body.width, 128), nn.ReLU(), nn.Linear(128, 1)).to(device())
    body.noise = noise
    samples, held, foreign = map(body.samples, (lesson.rows, lesson.held_rows, lesson.unlabelled))
    layers, held_layers = labeller.layers_of(lesson.rows), labeller.layers_of(lesson.held_rows)
    totals = lesson.shares.sum(axis=0).clip(min=1)
    class_weights, random = totals.mean() / totals, np.random.default_rng(schedule.seed)

    def loss(batch: np.ndarray, done: float) -> torch.Tensor:
        vectors = body([samples[index] for index in batch])
        logits = labeller(vectors, tensor(layers[batch])).float()
        error = cross_entropy(logits, tensor(lesson.shares[batch]), weight=tensor(class_weights))
        if not foreign:
            return error
        others = body([foreign[index] for index in random.choice(len(foreign), len(batch))])
        return error + contest(critic, vectors, others, adversary * tanh(5 * done))

    def merit() -> tuple[float, float]:
        """Macro-F1, and among equals the likelihood."""
        logits, truth = labeller.logits(held, held_layers), lesson.held_codes
        true, guessed = (np.eye(len(totals))[codes] for codes in (truth, logits.argmax(axis=1)))
        f1 = 2 * (true * guessed).sum(axis=0) / (true + guessed).sum(axis=0).clip(min=1)
        return float(f1.mean()), float((log_softmax(logits, axis=1) * true).sum())

    lengths = np.array([sample.length for sample in samples])
    taught = critic if foreign else None
    epoch = loop.train(labeller, loss, merit, lengths, schedule, progress, mixed=body.mixed, critic=taught)
    return loop.weights_of(labeller), epoch, labeller.logits(held, held_layers)


def ask(
    empty: Callable[[], Network], labels: int, targets: list[str], weights: NetworkWeights, rows: Rows
) -> np.ndarray:
    with seeded(0):
        labeller = LabellingNetwork(empty(), labels, targets)
    loop.restore(labeller, weights)
    return labeller.logits(labeller.body.samples(rows), labeller.layers_of(rows))
