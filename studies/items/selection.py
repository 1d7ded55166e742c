"""Which of a study's items a round is about."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast
from pydantic_core import from_json

from studies.documents.section import suggestion
from studies.errors import Refusal
from studies.kinds import ShownItem
from studies.models import Item, Round, Study
from studies.models.study import SHOWN_FIELDS, shown_item
from studies.tables import column_key

FIELD_OF_COLUMN = {"id": "key", "item": "key", "target": "target", "topic": "topic", "parent": "parent"}
MOST_VALUES = 30
MAX_THREAD = 20
"""The nearest ancestors shown above a reply."""


def select_items(
    round: Round,
    start: int = 0,
    stop: int | None = None,
    narrowed: Mapping[str, list[str]] | None = None,
    draw: int | None = None,
) -> list[ShownItem]:
    """The items that pass the round's filter and any further one, among those at these positions of the study.

    A round with a sample has those that it drew, or those of one `draw`. Until then, the first stand in for them.
    """
    if own := round.kind.own_items(round.spec.settings):
        return own
    sample, among = round.spec.sample, None
    if sample and start < round.items_seen:
        drawn = round.sampled_items.filter(position__gte=start, position__lt=stop or round.items_seen)
        among = (drawn if draw is None else drawn.filter(draw=draw)).values("position")
    rows = passing_rows(round, start, stop, narrowed, among=among)
    return [shown_item(*row) for row in islice(rows, sample.size if sample and among is None else None)]


def passing_rows(
    round: Round,
    start: int,
    stop: int | None,
    narrowed: Mapping[str, list[str]] | None = None,
    fields: Sequence[str] = SHOWN_FIELDS,
    among: QuerySet[Any, Any] | None = None,
) -> Iterator[Sequence[Any]]:
    """These fields of the items that pass the filters, whether or not they are in the round's sample."""
    study = round.study
    items = _between(study, start, stop)
    if among is not None:
        items = Item.objects.filter(study=study, removed=None, position__in=among).order_by("position")
    further = []
    for column, values in [*round.spec.items.items(), *(narrowed or {}).items()]:
        if field := FIELD_OF_COLUMN.get(column_key(column)):
            items = items.filter(**{f"{field}__in": values})
        else:
            further.append((further_column(study, column), set(values)))
    if not further:
        return items.values_list(*fields).iterator(5000)
    # The databases disagree on whether a JSON "007" equals 7, so further columns are compared here.
    return (
        row
        for columns, *row in items.values_list("columns", *fields).iterator(5000)
        if all(columns.get(column, "").strip() in values for column, values in further)
    )


def column_cells(study: Study, column: str, start: int, stop: int) -> list[tuple[int, str]]:
    """The position of each item in this range, with its value in the column."""
    items = _between(study, start, stop)
    if field := FIELD_OF_COLUMN.get(column_key(column)):
        return list(items.values_list("position", field))
    name, rows = further_column(study, column), items.values_list("position", Cast("columns", TextField()))
    return [(position, from_json(columns).get(name, "").strip()) for position, columns in rows]


def _between(study: Study, start: int, stop: int | None) -> QuerySet[Item]:
    """With a single upper bound. Given two, SQLite may read on to the later one."""
    end = study.item_count if stop is None else min(stop, study.item_count)
    return Item.objects.filter(study=study, position__gte=start, position__lt=end, removed=None).order_by(
        "position"
    )


def round_items(round: Round) -> list[ShownItem]:
    """The items that the round's units were built from."""
    items = select_items(round, stop=round.items_seen) if round.opened else []
    if round.imported:
        judged = {key for keys in round.units.values_list("items", flat=True).iterator(5000) for key in keys}
        return [item for item in items if item["id"] in judged]
    return items


def filter_columns(study: Study) -> list[str]:
    """The columns by which a round can choose its items."""
    filled = [name for name in ("topic", "target") if study.items.exclude(**{name: ""}).exists()]
    return [*filled, *study.item_columns, "id"]


def column_values(study: Study, column: str, query: str = "") -> dict[str, str]:
    """The first values of a column that hold the query. An id comes with its text, which is searched too."""
    field = FIELD_OF_COLUMN.get(column_key(column))
    if field == "key":
        found = study.items.filter(Q(key__icontains=query) | Q(text__icontains=query))
        return {key: text[:100] for key, text in found.values_list("key", "text")[:MOST_VALUES]}
    name, wanted = field or further_column(study, column), query.casefold()
    values: dict[str, str] = {}
    for cell in study.items.values_list(field or "columns", flat=True).iterator(5000):
        value = cell if field else cell.get(name, "").strip()
        if value and wanted in value.casefold():
            values[value] = ""
            if len(values) == MOST_VALUES:
                break
    return dict(sorted(values.items()))


def reply_parents(study: Study) -> dict[str, str]:
    """For each reply whose parent is an item, that parent's key."""
    replies = study.items.filter(parent__in=study.items.values("key")).exclude(parent="")
    return dict(replies.values_list("key", "parent"))


def thread_above(key: str, parents: dict[str, str]) -> list[str]:
    thread: list[str] = []
    while key in parents and len(thread) < MAX_THREAD:
        key = parents[key]
        thread.insert(0, key)
    return thread


def thread_of(study: Study, key: str) -> list[str]:
    """`thread_above` for one item, without reading all replies."""
    chain: list[str] = []
    while key and len(chain) <= MAX_THREAD and (item := study.items_with([key]).only("parent").first()):
        chain.insert(0, key)
        key = item.parent
    return chain[:-1]


def further_column(study: Study, column: str, key: str = "items", what: str = "“Only these items”") -> str:
    """The column as the study spells it. A refusal points to the round's `key`, and says `what` asked for it."""
    known = ["id", "target", "topic", "parent", *study.item_columns]
    for name in [*study.item_columns, *FIELD_OF_COLUMN]:
        if column_key(name) == column_key(column):
            return name
    raise Refusal.at(
        key, f"{what} goes by the column “{column}”, which no item has. {suggestion(column, known)}"
    )
