"""The long cells of a large file of items wait on disk, which changes nothing but the memory."""

import json
import tracemalloc
from itertools import count

import pytest

from studies.items.files import ItemFile, read_item_table
from studies.tables import reading, spilling
from studies.uploads import previews
from tests.studies.uploads.conftest import Desk
from tests.support.clients import as_csv, ok

LONG = "Die Maut für Lastwagen 🙂 ist „zu hoch“,\nsagt @jemand in Beitrag"
ROWS = [
    {
        "id": f"p{n}",
        "text": f"{LONG} {n % 9}" if n % 7 < 5 else "Kurz",
        "target": " Maut ",
        "note": LONG * (n % 2),
    }
    for n in range(20)
]


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def spill_everything(monkeypatch):
    monkeypatch.setattr(reading, "IN_MEMORY_BYTES", 10)
    monkeypatch.setattr(spilling, "BLOCK_CELLS", 3)


@pytest.mark.parametrize(
    ("name", "file", "choices"),
    [
        ("a.csv", as_csv(ROWS), {}),
        ("a.csv", as_csv([{"Beitrag": row["text"]} for row in ROWS]), {}),
        ("a.csv", as_csv([*ROWS, ROWS[3]]), {}),
        ("a.csv", as_csv([ROWS[0] | {"id": "e", "text": " "}, *ROWS]), {"empty_texts": "skip"}),
        (
            "a.csv",
            as_csv(ROWS),
            {"prepare": {"replace_users": True, "near_duplicates": {}, "sample": {"size": 5}}},
        ),
        ("a.csv", as_csv(ROWS), {"layout": {"header": 0, "skip_rows": [1, 4]}}),
        ("a.jsonl", lines([*ROWS, {"id": "z", "text": LONG, "late": LONG}]), {"repeated_texts": "skip"}),
        ("a.jsonl", lines(ROWS).encode("utf-16"), {}),
    ],
    ids=["plain", "guessed", "refused", "empty", "prepared", "headless", "late column", "utf-16"],
)
def test_a_large_file_gives_what_a_small_one_gives(api, monkeypatch, name, file, choices):
    def outcome():
        desk = Desk(api)
        desk.take([{"id": "old", "text": ROWS[1]["text"], "target": "Maut"}], content="items")
        upload = ok(desk.send(file, name, content="items", **choices), 201)
        result = upload["problem"] or api.result(desk.start(upload))
        return upload["preview"], result, desk.listed("items")

    small = outcome()
    spill_everything(monkeypatch)
    assert outcome() == small
    assert len(small[2]) > 1 or "duplicate id “p3”" in small[1]


@pytest.mark.parametrize(("name", "write"), [("a.csv", as_csv), ("a.jsonl", lines)])
def test_the_texts_are_not_held(tmp_path, monkeypatch, name, write):
    spill_everything(monkeypatch)
    content = write([{"id": n, "text": f"{n} {LONG * 30}"} for n in range(500)])
    (path := tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    tracemalloc.start()
    try:
        file = ItemFile(read_item_table(path, name, spill=True), count(1))
        held = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert held < path.stat().st_size / 2
    assert file.fields["text"][-1] == f"499 {LONG * 30}" and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("further", "content", "tried_whole"),
    [
        ([{"date": f"2024-01-{1 + n % 28:02}"} for n in range(60)], "items", False),
        ([{"Ann": "ab"[n % 2], "Bo": "ab"[n % 3 % 2]} for n in range(60)], "judgments", True),
        # At its top, one person's labels could be a corpus with an author and a category.
        (
            [
                {"id": f"p{n % 30}", "annotator": ("Ann", "Bo")[n // 30], "label": "ab"[n % 2]}
                for n in range(60)
            ],
            "judgments",
            True,
        ),
    ],
)
def test_the_top_of_a_large_corpus_spares_trying_it_as_judgments(
    desk, monkeypatch, further, content, tried_whole
):
    rows = [{"id": f"p{n}"} | cells for n, cells in enumerate(further)]
    rows = [row | {"text": f"{LONG} {row['id']}"} for row in rows]
    small, tried, read = desk.preview(rows), [], previews.read_upload
    monkeypatch.setattr("studies.uploads.content.LARGE_BYTES", 10)
    monkeypatch.setattr("studies.uploads.content.TOP_OF_LARGE_BYTES", 2000)
    monkeypatch.setattr(
        previews, "read_upload", lambda upload, choices: tried.append(upload) or read(upload, choices)
    )
    assert desk.preview(rows) == small and small["content"] == content
    assert [upload.files["file"]["size"] > 2000 for upload in tried] == [False] + [True] * tried_whole
    assert not tried[0].folder.exists()
