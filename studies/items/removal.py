"""What a removal of items did. Receivers of `items_removed` erase their own copies by it."""

from dataclasses import dataclass, field

from studies.models import Round


@dataclass
class RoundRemoval:
    """What a removal did to one round."""

    round: Round
    units: list[int] = field(default_factory=list)
    """The ids of the units that held one of the items."""
    replies: list[int] = field(default_factory=list)
    """The ids of the other units that showed one in their thread."""
    assignments: list[int] = field(default_factory=list)
    """The ids of those whose answers were erased."""
    training: list[int] = field(default_factory=list)
    quiz: list[int] = field(default_factory=list)
    """The numbers, from 1, of the examples that were taken out of the round's document."""


@dataclass
class Removal:
    texts: dict[str, str]
    """By id, what the items said."""
    positions: list[int]
    rounds: list[RoundRemoval] = field(default_factory=list)
    """Only those that changed."""
