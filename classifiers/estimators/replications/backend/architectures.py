"""The layers of the five classic networks."""

import torch
from torch import nn

from classifiers.estimators.replications.backend.words import WordNetwork, Words

WINDOWS = (3, 4, 5)


class BothWays(nn.Module):
    """A recurrent layer in each direction. Each text is reversed within its own length, so padding is never read."""

    def __init__(self, cell: type[nn.LSTM | nn.GRU], size: int, units: int) -> None:
        super().__init__()
        self.forwards, self.backwards = (cell(size, units, batch_first=True) for _ in range(2))

    def forward(self, text: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        places = torch.arange(text.shape[1], device=text.device)
        mirror = ((mask.sum(1, keepdim=True) - 1 - places) % len(places))[..., None]
        backwards = self.backwards(text.take_along_dim(mirror, 1))[0].take_along_dim(mirror, 1)
        return torch.cat([self.forwards(text)[0], backwards], dim=2)


class Attention(nn.Module):
    """Additive attention. Without its tanh the target would add the same to every word, and change nothing."""

    def __init__(self, keys: int, target: int, units: int) -> None:
        super().__init__()
        self.key = nn.Linear(keys, units)
        self.query = nn.Linear(target, units)
        self.score = nn.Linear(units, 1)

    def forward(
        self, states: torch.Tensor, keys: torch.Tensor, mask: torch.Tensor, target: torch.Tensor
    ) -> torch.Tensor:
        scores = self.score(torch.tanh(self.key(keys) + self.query(target)[:, None]))
        return (scores.masked_fill(~mask[..., None], -torch.inf).softmax(1) * states).sum(1)


class Windows(nn.Module):
    """Filters of each size, over the words that start at each place."""

    def __init__(self, size: int, units: int) -> None:
        super().__init__()
        self.filters = nn.ModuleList(nn.Conv1d(size, units, window) for window in WINDOWS)

    def forward(self, text: torch.Tensor) -> torch.Tensor:
        text = text.transpose(1, 2)
        found = [
            each(nn.functional.pad(text, (0, window - 1)))
            for each, window in zip(self.filters, WINDOWS, strict=True)
        ]
        return torch.cat(found, dim=1).transpose(1, 2)


def strongest(states: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
    return states.masked_fill(~mask[..., None], -torch.inf).amax(1)


class BiLSTMNetwork(WordNetwork):
    def __init__(self, words: Words, units: int) -> None:
        super().__init__(words, 2 * units)
        self.lstm = BothWays(nn.LSTM, words.size, units)

    def read(self, text: torch.Tensor, mask: torch.Tensor, target: torch.Tensor) -> torch.Tensor:
        return strongest(self.lstm(text, mask), mask)


class KimCNNNetwork(WordNetwork):
    def __init__(self, words: Words, units: int) -> None:
        super().__init__(words, len(WINDOWS) * units)
        self.windows = Windows(words.size, units)

    def read(self, text: torch.Tensor, mask: torch.Tensor, target: torch.Tensor) -> torch.Tensor:
        return strongest(self.windows(text).relu(), mask)


class TANNetwork(WordNetwork):
    def __init__(self, words: Words, units: int) -> None:
        super().__init__(words, 2 * units)
        self.lstm = BothWays(nn.LSTM, words.size, units)
        self.attention = Attention(words.size, words.size, units)

    def read(self, text: torch.Tensor, mask: torch.Tensor, target: torch.Tensor) -> torch.Tensor:
        return self.attention(self.lstm(text, mask), text, mask, target)


class ATGRUNetwork(WordNetwork):
    def __init__(self, words: Words, units: int) -> None:
        super().__init__(words, 2 * units)
        self.gru = BothWays(nn.GRU, words.size, units)
        self.attention = Attention(2 * units, words.size, units)

    def read(self, text: torch.Tensor, mask: torch.Tensor, target: torch.Tensor) -> torch.Tensor:
        states = self.gru(text, mask)
        return self.attention(states, states, mask, target)


class GCAENetwork(WordNetwork):
    def __init__(self, words: Words, units: int) -> None:
        super().__init__(words, len(WINDOWS) * units)
        self.content, self.gate = Windows(words.size, units), Windows(words.size, units)
        self.aspect = nn.Linear(words.size, self.width)

    def read(self, text: torch.Tensor, mask: torch.Tensor, target: torch.Tensor) -> torch.Tensor:
        gate = (self.gate(text) + self.aspect(target)[:, None]).relu()
        return strongest(self.content(text).tanh() * gate, mask)
