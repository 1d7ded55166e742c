"""Crowds that follow none of Standpoint's models. Items and people are numbers."""

import csv
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtr

PEOPLE = 40
CLICKERS = np.arange(PEOPLE) < 4
MINORITY = np.arange(PEOPLE) >= 29
"""Eleven of the 36 careful people."""
STANCES = ("favor", "against", "none")


class Judgment(NamedTuple):
    person: int
    shown: list[int]
    value: dict[str, Any]


def numbers(assignment: dict[str, Any]) -> list[int]:
    return [int(item["id"][1:]) for item in assignment["items"]]


def read(corpora: Path, name: str) -> list[dict[str, str]]:
    with (corpora / "femhate" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


class Crowd:
    truth: np.ndarray

    def __init__(self, seed: int) -> None:
        self.rng = np.random.default_rng(seed)

    def answer(self, person: int, shown: list[int]) -> dict[str, Any]:
        raise NotImplementedError


class Rankers(Crowd):
    """The majority's view is femhate's published scores. The minority's has the correlation `kinship` with it."""

    NOISE = 0.35

    def __init__(self, seed: int, corpora: Path, kinship: float) -> None:
        super().__init__(seed)
        usual = np.array([float(row["hate_all"]) for row in read(corpora, "published_scores")])
        other = kinship * usual + (1 - kinship**2) ** 0.5 * self.rng.normal(0, usual.std(), len(usual))
        self.views = np.where(MINORITY[:, None], other, usual)
        self.truth = self.views[~CLICKERS].mean(axis=0)

    def answer(self, person: int, shown: list[int]) -> dict[str, Any]:
        felt = self.rng.normal(self.views[person, shown] * ~CLICKERS[person], self.NOISE)
        return {"best": f"i{shown[felt.argmax()]}", "worst": f"i{shown[felt.argmin()]}"}


class Labellers(Crowd):
    """The true label stands out by 0.5 to 3.5 standard deviations of the noise. Two halves lean opposite ways."""

    def __init__(self, seed: int, items: int) -> None:
        super().__init__(seed)
        self.truth = self.rng.choice(3, items, p=(0.25, 0.5, 0.25))
        self.signal = np.eye(3)[self.truth] * self.rng.uniform(0.5, 3.5, (items, 1))
        self.leaning = self.rng.normal(0, 0.3, (items, 3))

    def answer(self, person: int, shown: list[int]) -> dict[str, Any]:
        seen = self.signal[shown[0]] + (-1) ** person * self.leaning[shown[0]]
        return {"stance": STANCES[self.rng.normal(seen * ~CLICKERS[person]).argmax()]}


class Voters(Crowd):
    """Two halves see each assertion shifted in opposite directions."""

    NOISE = 0.5

    def __init__(self, seed: int, items: int) -> None:
        super().__init__(seed)
        appeal, shift = self.rng.normal(size=items), self.rng.normal(0, 0.3, items)
        self.views = np.array(
            [(appeal + (-1) ** person * shift) * ~CLICKERS[person] for person in range(PEOPLE)]
        )
        self.truth = ndtr(self.views / self.NOISE).mean(axis=0)

    def answer(self, person: int, shown: list[int]) -> dict[str, Any]:
        return {"agree": bool(self.rng.normal(self.views[person, shown[0]], self.NOISE) > 0)}


class ReplayedVoters(Crowd):
    """People are drawn from femhate's 80, with replacement, and say what they said. The truth is the 80's share."""

    def __init__(self, seed: int, corpora: Path, items: int) -> None:
        super().__init__(seed)
        rows = sorted(read(corpora, "agreement"), key=lambda row: (row["annotator"], row["item"]))
        votes = np.array([row["label"] == "agree" for row in rows]).reshape(80, -1)
        votes = votes[:, self.rng.permutation(votes.shape[1])[:items]]
        self.truth, self.votes = votes.mean(axis=0), self.rng.choice(votes, PEOPLE)

    def answer(self, person: int, shown: list[int]) -> dict[str, Any]:
        return {"agree": bool(self.votes[person, shown[0]])}


class ReplayedLabellers(ReplayedVoters):
    """The same votes as labels. The truth is the majority of the 80, and against where they are tied."""

    def __init__(self, seed: int, corpora: Path, items: int) -> None:
        super().__init__(seed, corpora, items)
        self.truth = (self.truth <= 0.5).astype(int)

    def answer(self, person: int, shown: list[int]) -> dict[str, Any]:
        return {"stance": "favor" if self.votes[person, shown[0]] else "against"}
