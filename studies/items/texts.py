"""Items that came as ids alone, with a file of judgments, and the texts that they are given later."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

from django.db.models import F, QuerySet

from studies.db.batches import batches
from studies.db.cursor import Cursor
from studies.errors import Refusal
from studies.items.importing import Columns
from studies.items.selection import round_items
from studies.kinds import ShownItem
from studies.models import Item, Round, Study, Upload
from studies.tables import shorten
from studies.tables.spilling import held_like

HOW_TO_GIVE = (
    "Upload a file with the columns id and text on the study's Items page, and they get their texts."
)
FILLED = ("text", "original", "text2", "target", "topic", "parent", "image")


@dataclass
class Texts:
    """Rows for items that the study has as ids alone, in the columns of an `ItemFile`."""

    fields: dict[str, Sequence[str]]
    further: dict[str, Sequence[str]]

    def __len__(self) -> int:
        return len(self.fields["key"])


def without_text(study: Study) -> QuerySet[Item]:
    return study.items.filter(text="")


def require_texts(items: Iterable[ShownItem], reader: str) -> None:
    """`reader`, such as “A model”, would make nothing of an id."""
    if bare := [item["id"] for item in items if not item["text"]]:
        raise Refusal(
            f"{reader} reads texts, but some items have only an id: {len(bare):,}, such as "
            f"“{shorten(bare[0])}”. {HOW_TO_GIVE}"
        )


def require_round_texts(round: Round, reader: str) -> None:
    if without_text(round.study).exists():
        require_texts(round_items(round), reader)


def split_texts(fields: Columns, further: Columns, chosen: Sequence[bool]) -> Texts:
    # With none chosen, no column need be read.
    chosen = chosen if any(chosen) else ()

    def rows(columns: Columns) -> dict[str, Sequence[str]]:
        return {name: held_like(cells, compress(cells, chosen)) for name, cells in columns.items()}

    return Texts(rows(fields), rows(further))


def give_texts(cursor: Cursor, study: Study, upload: Upload, texts: Texts) -> int:
    """With the study locked: fill in what is empty, and note it for an undo. Returns how many items got a text."""
    count = 0
    for batch in batches(enumerate(texts.fields["key"]), 500):
        row_of = {key: row for row, key in batch}
        for item in study.items_with(row_of).filter(text="", image=""):
            row = row_of[item.key]
            fields = _new_cells({name: getattr(item, name) for name in FILLED}, texts.fields, row)
            columns = _new_cells(dict.fromkeys(texts.further, "") | item.columns, texts.further, row)
            given = {"upload": upload.pk, "fields": list(fields), "columns": list(columns)}
            _store(cursor, item, fields, item.columns | columns, given)
            count += 1
    if count:
        study.item_columns = list(dict.fromkeys([*study.item_columns, *texts.further]))
        study.save(update_fields=["item_columns"])
        _mark_stale(study)
    return count


def given_by(upload: Upload) -> QuerySet[Item]:
    items = upload.study.items.filter(given__upload=upload.pk)
    return items if (upload.result or {}).get("texts_given") else items.none()


def take_texts_back(cursor: Cursor, upload: Upload) -> None:
    """The items that it gave texts to are ids alone again."""
    if ids := list(given_by(upload).values_list("pk", flat=True)):
        _mark_stale(upload.study)
    for some in batches(ids, 500):
        for item in Item.objects.filter(pk__in=some):
            given = item.given or {}
            columns = {name: cell for name, cell in item.columns.items() if name not in given["columns"]}
            _store(cursor, item, dict.fromkeys(given["fields"], ""), columns, None)
        Item.objects.filter(pk__in=some, image="").update(image_file=None)


def _new_cells(present: dict[str, str], columns: Columns, row: int) -> dict[str, str]:
    return {name: cells[row] for name, cells in columns.items() if cells[row] and present.get(name) == ""}


def _store(cursor: Cursor, item: Item, fields: dict[str, str], columns: Any, given: Any) -> None:
    cells = fields | {"columns": json.dumps(columns), "given": given and json.dumps(given)}
    changes = ", ".join(f'"{name}" = %s' for name in cells)
    cursor.run(f"UPDATE studies_item SET {changes} WHERE id = %s", *cells.values(), item.pk)


def _mark_stale(study: Study) -> None:
    """Stored reports show the items' texts and go by their topics."""
    study.rounds.update(version=F("version") + 1)
