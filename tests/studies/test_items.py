import io
import json

import pytest
from django.db import connection
from django.utils import timezone
from openpyxl import Workbook

from studies.db.batches import BATCH
from studies.items import importing
from studies.models import Item, Study
from tests.support.clients import as_csv, ok, refusal, some_items

ROWS = [
    {"id": "007", "text": "NA", "target": "Cars", "source": "None"},
    {"id": "1234567890123456789", "text": '🙂 "ban",  cars', "target": "Lanes", "source": "1e3"},
]


def as_tsv(rows):
    return "".join("\t".join(cells) + "\n" for cells in [rows[0], *(row.values() for row in rows)]).encode()


def as_jsonl(rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def as_xlsx(rows):
    book, file = Workbook(), io.BytesIO()
    for cells in [rows[0], *(row.values() for row in rows)]:
        book.active.append(list(cells))
    book.save(file)
    return file.getvalue()


def items_of(api, study):
    return ok(api.get(f"studies/{study}/items/"))["results"]


def why_refused(api, response):
    """A small file may be refused at once, and a large one is refused by its job."""
    if response.status_code != 202:
        return refusal(response, 400)
    job = api.wait(response)
    assert job["state"] == "failed"
    return job["error"]


@pytest.mark.parametrize(
    ("suffix", "write"), [("csv", as_csv), ("tsv", as_tsv), ("jsonl", as_jsonl), ("xlsx", as_xlsx)]
)
def test_every_format_gives_the_same_strings(api, suffix, write):
    study = api.create()
    assert api.result(api.upload(study, write(ROWS), f"items.{suffix}"))["imported"] == 2
    stored = [
        {"id": i["id"], "text": i["text"], "target": i["target"], **i["columns"]}
        for i in items_of(api, study)
    ]
    assert stored == ROWS


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"id,text\na,One\nb,Two\na,Three\n", ["4", "duplicate id “a”"]),
        (b"id,text\na,One\ni1,Two\n", ["3", "duplicate id “i1”"]),
        (b"id,text\na,One\nb, \n", ["3", "empty"]),
        (b"id,text,parent\na,One,b\nb,Two,a\n", ["circle"]),
        (b"id,colour\na,red\n", ["text"]),
        (b"id,text\n", ["items.csv"]),
    ],
)
def test_one_bad_row_imports_nothing(api, content, words):
    study = api.create(items=2)
    message = why_refused(api, api.upload(study, content))
    assert all(word in message for word in words), message
    assert [item["id"] for item in items_of(api, study)] == ["i0", "i1"]


def test_the_same_file_sent_twice_at_once_is_imported_once(api):
    study = api.create()
    first, repeat, second = (api.upload(study, ROWS, name) for name in ("a.csv", "a.csv", "b.csv"))
    assert repeat.json()["id"] == first.json()["id"] and api.result(first)["imported"] == 2
    assert "duplicate id" in why_refused(api, second)
    assert Item.objects.count() == 2


def test_an_import_that_breaks_off_shows_nothing_and_spoils_nothing(api, monkeypatch):
    study, store = api.create(), importing.insert_rows

    def store_one_batch(*args, **options):
        if Item.objects.exists():
            raise MemoryError
        store(*args, **options)

    started = api.upload(study, some_items(BATCH + 1))
    with monkeypatch.context() as patch, pytest.raises(MemoryError):
        patch.setattr(importing, "insert_rows", store_one_batch)
        api.idle()
    assert api.wait(started)["state"] == "failed" and items_of(api, study) == []
    assert api.result(api.upload(study, some_items(3)))["total"] == Item.objects.count() == 3


def test_rows_without_ids_are_numbered_on(api):
    study = api.create(items=[{"text": "One"}, {"text": "Two"}])
    api.result(api.upload(study, [{"text": "Three"}]))
    assert [item["id"] for item in items_of(api, study)] == ["1", "2", "3"]


def test_the_numbering_passes_over_ids_that_are_taken(api):
    study = api.create(items=[{"id": "3", "text": "One"}, {"id": "5", "text": "Two"}])
    for text in ("Three", "Four"):
        api.result(api.upload(study, [{"text": text}, {"text": f"{text} again"}]))
    assert [item["id"] for item in items_of(api, study)] == ["3", "5", "4", "6", "7", "8"]


def test_items_are_found_by_their_ids_without_reading_the_others(db):
    study = Study.objects.create(slug="ours", document={}, item_count=3)
    for position, key in enumerate(["kept", "removed", "other", "arriving"]):
        removed = timezone.now() if key == "removed" else None
        Item.objects.create(study=study, key=key, position=position, removed=removed)

    found = study.items_with(["kept", "removed", "arriving", "unknown"])

    assert [item.key for item in found] == ["kept"]
    assert connection.vendor != "sqlite" or "item_ids_are_unique" in found.explain()
