"""The items that curators have excluded from a round, and those to choose from."""

from collections.abc import Collection, Iterator
from typing import Any

from gold.models import Decision
from gold.reading_rounds import items_in_turn
from studies.kinds import ShownItem
from studies.models import Round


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
    for item in items_in_turn(round):
        said = f"{item['id']} {item['text']}".casefold()
        if all(map(said.__contains__, words)):
            yield item
