"""Simulated people, for demonstrations and tests."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any


@dataclass
class Respondent:
    """A simulated participant. All of them perceive the same hidden truth about an item, each with errors."""

    rng: Random
    care: float = 0.85
    """The chance of answering from the truth. The other answers are random."""
    leaning: float = 0.0
    """Their own side of the debate, from −1 to 1."""
    truths: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """By item id and question, what is true. Whatever is left out is drawn from the id."""
    attributes: Mapping[str, str] = field(default_factory=dict)
    """What they say of themselves when asked. Other answers to a questionnaire are made up."""

    def careful(self) -> bool:
        return self.rng.random() < self.care

    def choose(self, item: str, question: str, options: Sequence[Any]) -> Any:
        if not self.careful():
            return self.rng.choice(options)
        truth = self.truths.get(item, {}).get(question)
        return truth if truth in options else Random(f"{item}|{question}").choice(options)

    def tick(self, item: str, question: str, options: Sequence[str]) -> list[str]:
        """The options that apply, about a third of them. A truth is a list of keys, or keys between semicolons."""
        if not self.careful():
            return [option for option in options if self.rng.random() < 1 / 3]
        if (truth := self.truths.get(item, {}).get(question)) is None:
            return [option for option in options if Random(f"{item}|{question}|{option}").random() < 1 / 3]
        true = truth.split(";") if isinstance(truth, str) else truth
        return [option for option in options if option in true]

    def perceive(self, item: str, quality: str) -> float:
        """How much of a quality the item has, from about −1 to 1."""
        if not self.careful():
            return self.rng.uniform(-1, 1)
        truth = self.truths.get(item, {}).get(quality)
        level = Random(f"{item}|{quality}").uniform(-1, 1) if truth in (None, "") else float(truth)
        return level + self.rng.gauss(0, 0.2)
