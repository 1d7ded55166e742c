"""A file of judgments is read once, for its preview and its import."""

from unittest.mock import Mock

import pytest

from studies.models import Upload
from studies.uploads.judgments import planning
from studies.uploads.storage import READING
from tests.support.clients import ok

ROWS = [
    {
        "item": f"i{item}",
        "annotator": who,
        "label": label,
        "tone": "calm" if who == "a" else f"loud{item % 2}",
    }
    for item in range(6)
    for who, label in (("a", "favor"), ("b", "against" if item % 3 else "favor"))
]


@pytest.fixture
def reader(monkeypatch):
    monkeypatch.setattr(planning, "read_judgments", counted := Mock(wraps=planning.read_judgments))
    return counted


def test_the_import_takes_what_the_preview_has_read_and_leaves_no_copy(desk, reader):
    result = desk.take(ROWS, id_prefix="x-", content="judgments")

    assert reader.call_count == 1 and not Upload.objects.get().folder.exists()
    assert result["judgments"] == 12
    assert {answer["items"][0] for answer in desk.answers()} == {f"x-i{item}" for item in range(6)}


def test_other_choices_read_the_file_again(desk):
    upload = ok(desk.send(ROWS, content="judgments"))
    ok(
        desk.api.put(
            f"{desk.path}uploads/{upload['id']}/", json={"columns": {"label": "tone"}, "kind": "stance"}
        )
    )

    desk.api.result(desk.start(upload))

    assert {answer["value"]["stance"] for answer in desk.answers()} == {"calm", "loud0", "loud1"}


@pytest.mark.parametrize(
    "damage", [lambda kept: kept[:-20], lambda kept: kept.replace(b"favor", b"other"), None]
)
def test_a_damaged_or_missing_copy_is_passed_over(desk, damage):
    upload = ok(desk.send(ROWS, content="judgments"))
    path = Upload.objects.get().folder / READING
    path.write_bytes(damage(path.read_bytes())) if damage else path.unlink()

    desk.api.result(desk.start(upload))

    assert sorted(answer["value"]["stance"] for answer in desk.answers()) == sorted(
        row["label"] for row in ROWS
    )
