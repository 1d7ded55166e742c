"""The items that curators have excluded from a round, and those to choose from."""

from collections.abc import Collection, Iterator
from typing import Any

from gold.models import Decision
from studies.kinds import ShownItem
from studies.models import Round
from studies.selection import round_items, select_items

WINDOW = 2000


def excluded_items(round: Round, **signal: Any) -> list[str]:
    standing = Decision.objects.standing(round).filter(action=Decision.Action.EXCLUDE)
    return list(standing.values_list("item", flat=True))


def exclusions_of(round: Round, items: Collection[str]) -> dict[str, Decision]:
    """By item, its last exclusion, even if that was taken back after the items were read."""
    made = round.decisions.filter(action=Decision.Action.EXCLUDE).order_by("revision")
    return {decision.item: decision for decision in made if decision.item in items}


def search_items(round: Round, search: str) -> Iterator[ShownItem]:
    """The round's items whose id or text has all these words. It reads only as far as it is asked to."""
    words = search.casefold().split()
    for item in _items_in_turn(round):
        said = f"{item['id']} {item['text']}".casefold()
        if all(word in said for word in words):
            yield item


def _items_in_turn(round: Round) -> Iterator[ShownItem]:
    if round.imported or round.kind.own_items(round.spec.settings):
        yield from round_items(round)
    else:
        for start in range(0, round.items_seen, WINDOW):
            yield from select_items(round, start, min(start + WINDOW, round.items_seen))
