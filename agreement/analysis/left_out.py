"""The items that count in none of a round's figures, and what becomes of the answers about them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import attrgetter

from django.db.models import F

from agreement.signals import collecting_exclusions
from studies.items.removed import removed_from
from studies.kinds import ShownItem
from studies.models import Round
from studies.observations import Observation


@dataclass
class LeftOut:
    """One reading of a round's answers. Passing them through `sift` fills in the two counts."""

    removed: frozenset[str] = frozenset()
    excluded: frozenset[str] = frozenset()
    choice: str | None = None
    """In a best–worst round, the question that asks for the picks."""
    judgments: int = 0
    """The answers that were dropped."""
    shortened: int = 0
    """The best–worst answers that count without one of their items."""

    @cached_property
    def ids(self) -> frozenset[str]:
        return self.removed | self.excluded

    def others(self, items: Iterable[ShownItem]) -> list[ShownItem]:
        return [item for item in items if item["id"] not in self.ids]

    def sift(self, rows: Iterable[Observation]) -> Iterator[Observation]:
        """The rows that count.

        Given that an item was picked as neither best nor worst, the max-diff model gives the picks the
        probabilities that they have in the tuple without it, so such an answer counts for the shorter tuple.
        Where it was picked, we never learn who would have taken its place, and half an answer would pull the
        rest of the tuple to one side. That answer is dropped.
        """
        return self._sifted(rows) if self.ids else iter(rows)

    def _sifted(self, rows: Iterable[Observation]) -> Iterator[Observation]:
        for _, answer in groupby(rows, attrgetter("assignment")):
            given = list(answer)
            kept = [row for row in given if row.item not in self.ids]
            if len(kept) == len(given):
                yield from given
            elif self._still_a_choice(given):
                self.shortened += 1
                yield from kept
            else:
                self.judgments += 1

    def _still_a_choice(self, answer: list[Observation]) -> bool:
        shown = [row for row in answer if row.question == self.choice]
        gone = [row for row in shown if row.item in self.ids]
        return len(shown) - len(gone) >= 2 and not any(row.value for row in gone)

    def counts(self) -> dict[str, int]:
        return {
            "removed_items": len(self.removed),
            "excluded_items": len(self.excluded),
            "judgments": self.judgments,
            "shortened_judgments": self.shortened,
        }


def left_out_of(round: Round) -> LeftOut:
    """A removal has erased its answers already, so the counts begin with those."""
    removed, excluded = removed_from(round), set[str]()
    # Elsewhere, excluding disputed items would flatter reliability.
    if round.kind.shape.traits.is_own_view:
        excluded.update(key for _, ids in collecting_exclusions.send(Round, round=round) for key in ids or ())
    choice = next((one.key for one in round.variables if one.shape.traits.compares_items), None)
    return LeftOut(frozenset(removed.items), frozenset(excluded), choice, removed.answers, removed.shortened)


def mark_figures_stale(round: Round) -> None:
    """Call it in the transaction that changes what is left out. Reports, forecasts and waves then follow."""
    Round.objects.filter(pk=round.pk).update(version=F("version") + 1)
