"""Who is to do which of the units that are still open. Nothing here reads or writes the database."""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, permutations
from math import inf


@dataclass(slots=True)
class Hand:
    load: int
    """The units that count as this coder's."""
    room: float = inf
    """How many more they may be given."""


@dataclass(slots=True)
class OpenUnit:
    id: int
    position: int
    vacant: int
    """Its free places that nobody is to fill yet."""
    kept: set[int] = field(default_factory=set)
    """Coders who have answered it, hold it, or were given it."""
    barred: set[int] = field(default_factory=set)
    """Coders who have seen it and fill no place."""
    dealt: set[int] = field(default_factory=set)

    @property
    def size(self) -> int:
        """How many of the coders it takes."""
        return self.vacant + len(self.kept) + len(self.dealt)

    @property
    def is_single(self) -> bool:
        return self.size < 2

    def is_new_to(self, coder: int) -> bool:
        return coder not in self.dealt and coder not in self.kept and coder not in self.barred


class Dealer:
    """`units` are in the order of the work, and the loads of the `hands` leave out what is merely dealt."""

    def __init__(self, hands: dict[int, Hand], units: Sequence[OpenUnit]) -> None:
        self.hands, self.units = hands, units
        self.met = {coder: Counter[int]() for coder in hands}

    def note_overlap(self, coders: Collection[int]) -> None:
        for one, other in permutations(coders, 2):
            self.met[one][other] += 1

    def deal(self) -> None:
        """Fill the vacant places, so that loads differ by one at most wherever the units allow it."""
        # Single units can even out the loads without touching a pair, so the others need only suit the pairs.
        by_pairs = any(unit.is_single and unit.vacant > 0 for unit in self.units)
        for unit in sorted(self.units, key=lambda unit: unit.is_single):
            while unit.vacant > 0:
                coder = self.best_for(unit, self.hands, by_pairs=by_pairs and not unit.is_single)
                if coder is None:
                    break
                self.add(unit, coder)
        self._level()

    def best_for(self, unit: OpenUnit, coders: Iterable[int], *, by_pairs: bool = False) -> int | None:
        """Who has least to do, or `by_pairs` overlaps least, and has least in common with those who have the unit."""
        hands, met, partners = self.hands, self.met, [*unit.kept, *unit.dealt]

        def cost(coder: int) -> tuple[int, int]:
            burden = met[coder].total() // (unit.size - 1) if by_pairs else hands[coder].load
            return burden + sum(met[coder][one] for one in partners), burden

        able = (one for one in coders if hands[one].room > 0 and unit.is_new_to(one))
        return min(able, key=cost, default=None)

    def add(self, unit: OpenUnit, coder: int) -> None:
        self._count(unit, coder, 1)
        unit.dealt.add(coder)

    def remove(self, unit: OpenUnit, coder: int) -> None:
        unit.dealt.remove(coder)
        self._count(unit, coder, -1)

    def _count(self, unit: OpenUnit, coder: int, step: int) -> None:
        unit.vacant -= step
        self.hands[coder].load += step
        self.hands[coder].room -= step
        for other in (*unit.kept, *unit.dealt):
            self.met[coder][other] += step
            self.met[other][coder] += step

    def _level(self) -> None:
        """Pass units on from those with too many, if need be by way of others. Single and late ones go first."""
        queues = defaultdict[int, list[OpenUnit]](list)
        for unit in sorted(self.units, key=lambda unit: (not unit.is_single, -unit.position)):
            for coder in unit.dealt:
                queues[coder].append(unit)
        # No pair looks at a unit twice, which keeps the whole of this linear in the units.
        passed = Counter[tuple[int, int]]()

        def spare(giver: int, taker: int) -> OpenUnit | None:
            while passed[giver, taker] < len(queues[giver]):
                unit = queues[giver][passed[giver, taker]]
                if giver in unit.dealt and unit.is_new_to(taker):
                    return unit
                passed[giver, taker] += 1
            return None

        def chain_from(giver: int) -> list[int]:
            lightest = sorted(self.hands, key=lambda coder: self.hands[coder].load)
            needy = {one for one in lightest if self.hands[one].load < self.hands[giver].load - 1}
            needy = {one for one in needy if self.hands[one].room > 0}
            chains, seen = deque([[giver]]), {giver}
            while needy and chains:
                chain = chains.popleft()
                for taker in lightest:
                    if taker not in seen and spare(chain[-1], taker):
                        if taker in needy:
                            return [*chain, taker]
                        seen.add(taker)
                        chains.append([*chain, taker])
            return []

        while True:
            heaviest = sorted(self.hands, key=lambda coder: -self.hands[coder].load)
            if not (chain := next(filter(None, map(chain_from, heaviest)), None)):
                return
            for giver, taker, unit in [(*pair, one) for pair in pairwise(chain) if (one := spare(*pair))]:
                self.remove(unit, giver)
                self.add(unit, taker)
                queues[taker].append(unit)
