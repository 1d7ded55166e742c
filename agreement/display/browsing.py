"""Searching and sorting a report's table."""

from collections.abc import Callable, Iterable, Sequence
from itertools import compress, count
from typing import Any

from agreement.display.blocks import Column, TableBlock
from studies.documents.section import suggestion
from studies.errors import Refusal

LONGEST_SEARCH = 200
Values = Callable[[Column], list[Any]]
Texts = Iterable[tuple[str, str]]


def find_rows(
    table: TableBlock, values_of: Values, texts: Texts, search: str = "", sort: str = ""
) -> Sequence[int]:
    """The places of the rows with all these words, by the column `sort`, or downwards by `-column`.

    Blanks come last. `texts` are the items' by id, and are read only for a search.
    """
    places: Sequence[int] = range(table.count or 0)
    if words := search[:LONGEST_SEARCH].casefold().split():
        places = _having(list(dict.fromkeys(words)), table, values_of, texts)
    if not sort:
        return places
    key, columns = sort.removeprefix("-"), {column.key: column for column in table.columns}
    if key not in columns:
        raise Refusal(f"The table has no column “{key}” to sort by. {suggestion(key, list(columns))}")
    values = values_of(columns[key])
    known = [place for place in places if values[place] is not None]
    known.sort(key=values.__getitem__, reverse=key != sort)
    return known + [place for place in places if values[place] is None]


def _having(words: list[str], table: TableBlock, values_of: Values, texts: Texts) -> list[int]:
    in_texts: dict[str, set[str]] = {word: set() for word in words}
    for item, text in texts if table.item_keys else ():
        folded = text.casefold()
        for word in words:
            if word in folded:
                in_texts[word].add(item)
    in_rows: dict[str, set[int]] = {word: set() for word in words}
    for column in (column for column in table.columns if not column.numeric):
        values = values_of(column)
        written = {value: str(value or "").casefold() for value in set(values)}
        for word, places in in_rows.items():
            having = {value for value, text in written.items() if word in text}
            if column.style == "item":
                having |= in_texts[word]
            if having:
                places.update(compress(count(), map(having.__contains__, values)))
    return sorted(set.intersection(*in_rows.values()))
