"""Going through a round's units and items without holding them all."""

import json
from collections.abc import Iterator
from itertools import chain

from django.db.models import TextField
from django.db.models.functions import Cast

from studies.db.batches import batches
from studies.db.bulk import stream_rows
from studies.items.selection import select_items
from studies.kinds import ShownItem
from studies.models import Round

WINDOW = 2000


def unit_keys(round: Round) -> Iterator[list[str]]:
    """Each unit's items, in no order. Parsing many at once takes a fraction of the time."""
    for rows in batches(stream_rows(round.units.all(), Cast("items", TextField())), 200):
        yield from json.loads(f"[{','.join(keys for (keys,) in rows)}]")


def items_in_turn(round: Round) -> Iterator[ShownItem]:
    """The same as `round_items`, read only as far as they are asked for."""
    if not round.opened:
        return
    judged = set(chain.from_iterable(unit_keys(round))) if round.imported else None
    own = round.kind.own_items(round.spec.settings)
    for start in range(0, 1 if own else round.items_seen, WINDOW):
        items = select_items(round, start, min(start + WINDOW, round.items_seen))
        yield from items if judged is None else [item for item in items if item["id"] in judged]
