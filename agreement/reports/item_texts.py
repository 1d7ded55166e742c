"""The texts beside the ids in a round's report. They are looked up, since a text may come after its judgments."""

from collections.abc import Collection, Iterable, Iterator

from studies.kinds import ShownItem
from studies.models import Item, Round

AT_ONCE = 10_000


def texts_of(round: Round, keys: Collection[str]) -> dict[str, str]:
    items = Item.objects.filter(study=round.study_id, removed=None, key__in=keys)
    found = {key: _joined(*texts) for key, *texts in items.values_list("key", "text", "text2")}
    return found | _own_texts(round)


def all_texts(round: Round) -> Iterator[tuple[str, str]]:
    """Of the study's items up to the last that the round has seen."""
    for start in range(0, round.items_seen, AT_ONCE):
        items = Item.objects.filter(study=round.study_id, position__range=(start, start + AT_ONCE - 1))
        rows = items.filter(removed=None).values_list("key", "text", "text2")
        yield from [(key, _joined(text, text2)) for key, text, text2 in rows]
    yield from _own_texts(round).items()


def texts_by_id(items: Iterable[ShownItem]) -> dict[str, str]:
    return {item["id"]: _joined(item["text"], item.get("text2", "")) for item in items}


def _own_texts(round: Round) -> dict[str, str]:
    return texts_by_id(round.kind.own_items(round.spec.settings) or ())


def _joined(text: str, text2: str) -> str:
    return f"{text} / {text2}" if text and text2 else text or text2
