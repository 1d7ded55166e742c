"""What annotators call their files, and what they remark in them, stays out of items and releases."""

import io
from zipfile import ZipFile

import pytest

from crowd.withdrawals.actions import withdraw_participant
from studies.models import Item, Participant, Upload
from tests.support.clients import ok

REMARK = "this reminds me of my neighbour {}"


def judged(who, **more):
    return [
        {"id": f"t{n}", "text": f"Text number {n}", **who, "label": ("favor", "against")[n % 2]}
        | {name: cell.format(n) for name, cell in more.items()}
        for n in range(6)
    ]


def by_two(column, ann, bo):
    return judged({"annotator": "Ann Lee"}, **{column: ann}) + judged({"annotator": "Bo"}, **{column: bo})


def wide(column):
    return [
        {
            "id": row["id"],
            "text": row["text"],
            "Priya": row["label"],
            "Omar": "favor" if n < 2 else row["label"],
        }
        | {column: REMARK.format(n)}
        for n, row in enumerate(judged({}))
    ]


def released(desk):
    desk.api.result(desk.api.post(f"{desk.path}releases/", json={}))
    archive = ZipFile(io.BytesIO(desk.api.get(f"{desk.path}releases/1/release.zip").content))
    return " ".join(f"{name} {archive.read(name).decode()}" for name in archive.namelist()).casefold()


def item_columns():
    return {name for columns in Item.objects.values_list("columns", flat=True) for name in columns}


@pytest.mark.parametrize(
    ("rows", "name"), [(judged({}), "Hannah Lee.csv"), (by_two("age", "30", "40"), "lee_vs_bo.csv")]
)
def test_a_round_is_not_named_after_a_coder(desk, rows, name):
    assert desk.take(rows, name, content="judgments")["round"] == "judgments"
    assert "lee" not in released(desk)


@pytest.mark.parametrize(("rows", "slug"), [(judged({}), "train-2"), (by_two("age", "30", "40"), "brexit")])
def test_a_harmless_name_is_kept(desk, rows, slug):
    assert desk.take(rows, f"{slug}.csv", content="judgments")["round"] == slug


@pytest.mark.parametrize(
    "rows",
    [
        judged({}, comment=REMARK),
        judged({}, Anmerkungen=REMARK),
        by_two("comment", REMARK, ""),
        wide("Priya's notes"),
        wide("coder 2 comment"),
    ],
)
def test_notes_do_not_become_a_column_of_the_items(desk, rows):
    result = desk.take(rows, content="judgments")
    assert not item_columns()
    assert any("own notes were left out" in one for one in result["warnings"])


@pytest.mark.parametrize(
    ("rows", "columns"),
    [
        (by_two("comment", REMARK, REMARK), {}),
        (judged({}, **{"parent comment": REMARK}), {}),
        (judged({}, comment_text=REMARK), {}),
        (judged({}, comment=REMARK), {"details": ["comment"]}),
        (wide("notes"), {"details": ["notes"]}),
    ],
)
def test_what_describes_the_items_stays(desk, rows, columns):
    desk.take(rows, content="judgments", columns=columns)
    assert item_columns() == {list(rows[0])[-1]}


@pytest.mark.parametrize(("column", "columns"), [("comment", {"questions": ["comment"]}), ("why", {})])
def test_sentences_in_a_further_question_are_free_text(desk, column, columns):
    desk.take(
        by_two(column, REMARK, "") + judged({"annotator": "Cy"}, **{column: "hard to say, this {}"}),
        columns=columns,
    )
    assert REMARK.format(1) in [answer["value"].get(column) for answer in desk.answers()]
    assert "neighbour" not in released(desk) + str(ok(desk.api.get(f"{desk.path}rounds/pilot/")))


def test_somebody_who_withdrew_is_left_out_in_lower_case_too(desk):
    desk.take(by_two("age", "30", "40"))
    withdraw_participant(Participant.objects.get(pseudonym="Ann Lee"))
    again = judged({"annotator": "ann lee "}) + judged({"annotator": "Bo"})
    assert desk.take(again, "again.csv")["annotators"] == 1


def test_a_removed_text_does_not_stay_in_a_file_that_was_refused(desk, django_capture_on_commit_callbacks):
    rows = [{"id": "a", "text": "Lives at 5 Elm Road"}, {"id": "b", "text": "Fine"}]
    desk.take(rows)
    assert desk.preview(rows)["problem"]
    waiting = Upload.objects.get(result__isnull=True)
    with django_capture_on_commit_callbacks(execute=True):
        ok(desk.api.post(f"{desk.path}items/remove/", json={"ids": ["a"]}))
    assert "Elm Road" not in str(list(Upload.objects.values())) and not waiting.folder.exists()
