"""Previewing items, mapping their columns, and importing them."""

from datetime import timedelta

import pytest
from django.utils import timezone

from studies.models import Study, Upload
from studies.uploads.storage import forget_uploads
from tests.support.clients import ok, refusal, some_items


def test_a_preview_stores_nothing_in_the_study_and_one_call_imports(desk):
    upload = ok(desk.send("ID;Tweet;likes\r\n007;NA;3\r\n1234567890123456789;🙂 cars;4\r\n"), 201)
    preview = upload["preview"]
    assert (upload["state"], preview["content"]) == ("ready", "items")
    assert preview["mapping"] == {"text": ["Tweet"], "id": ["ID"]}
    assert preview["rows"] == [["007", "NA", "3"], ["1234567890123456789", "🙂 cars", "4"]]
    assert desk.listed("items") == []

    first, again = ok(desk.start(upload), 202), desk.start(upload)
    assert ok(again, 202)["id"] == first["id"]
    assert desk.api.result(again)["imported"] == 2
    assert ok(desk.start(upload), 202)["id"] == first["id"]
    assert [item["columns"] for item in desk.listed("items")] == [{"likes": "3"}, {"likes": "4"}]
    path = f"{desk.path}uploads/{upload['id']}/"
    assert "imported already" in refusal(desk.api.put(path, json={}), 409)
    assert "only if its items were prepared" in refusal(desk.api.get(path + "original"), 404)


def test_unusual_columns_are_named_after_the_preview(desk):
    upload = ok(desk.send("nr,message\n5,First words\n6,Second words\n"), 201)
    assert upload["preview"]["columns"] == ["nr", "message"]
    path = f"{desk.path}uploads/{upload['id']}/"
    assert ok(desk.api.put(path, json={"columns": {"text": "words"}}))["state"] == "refused"
    assert "needs a column 'words'" in refusal(desk.start(upload), 400)
    assert ok(desk.api.put(path, json={"columns": {"text": "message", "id": "nr"}}))["state"] == "ready"
    desk.api.result(desk.start(upload))
    assert [(item["id"], item["text"]) for item in desk.listed("items")][1] == ("6", "Second words")


@pytest.mark.parametrize(
    ("content", "mapping"),
    [
        ("Nr;Beitrag;Link\n1;Zu laut;https://example.org/posts/first\n", {"text": "Beitrag"}),
        ("Word 1,Word 2\ncup,mug\nmug,tea\ntea,cup\n", {"text": "Word 1", "text2": "Word 2"}),
        ("Post ID,Reply to,Body\n7,,Yes\n8,7,No\n", {"text": "Body", "id": "Post ID", "parent": "Reply to"}),
        ("Tweet ID,Tweet,Target\n7,Yes,cars\n7,Yes,bikes\n", {"text": "Tweet", "target": "Target"}),
    ],
)
def test_a_preview_guesses_columns_and_the_import_follows_it(desk, content, mapping):
    upload = ok(desk.send(content), 201)
    assert upload["preview"]["mapping"] == {role: [column] for role, column in mapping.items()}
    desk.api.result(desk.start(upload))
    shown = [row[:2] for row in upload["preview"]["rows"]]
    assert [[item["id"], item["text"]] for item in desk.listed("items")] == shown


@pytest.mark.parametrize(
    "first", ["Night trains are a joy to ride", "Nice post", "joy", "夜行列車が好きです"]
)
@pytest.mark.parametrize("rows", ["{}\nI never slept worse\n", "1,{}\n2,I never slept worse\n"])
def test_a_text_in_place_of_a_header_is_pointed_out(desk, first, rows):
    upload = ok(desk.send(rows.format(first)), 201)
    [warning] = upload["preview"]["warnings"]
    assert f"“{first}” was taken as the name" in warning
    assert desk.api.result(desk.start(upload))["warnings"] == [warning]


def test_labels_in_place_of_annotators_names_are_pointed_out(desk):
    preview = desk.preview("Great trains,favor,against\nBad sleep,against,against\nFine,favor,favor\n")
    assert "may be no header" in preview["problem"] and preview["readings"][0]["layout"]["header"] == 0


@pytest.mark.parametrize("name", ["Body", "full_text", "Comments", "Sentence 1"])
def test_a_usual_name_for_texts_needs_no_warning(desk, name):
    assert desk.preview(f"{name}\nI never slept worse\n")["warnings"] == []


def test_without_a_preview_nothing_is_guessed(desk):
    assert "needs a column 'text'" in refusal(desk.api.upload(desk.slug, [{"message": "Hello"}]), 400)


@pytest.mark.parametrize(
    ("content", "holds"),
    [
        ("id,text,label\n1,a b,favor\n2,c d,against\n", "items"),
        ("id,text,user,score\n1,a b,ann,3\n2,c d,ann,17\n", "items"),
        ("id,text,likes,shares\n1,a b,120,3\n2,c d,0,17\n", "items"),
        ("text,label\nsame,favor\nsame,favor\nother,none\n", "items"),
        ("id,text,Ann,Bo\n1,a b,favor,favor\n2,c d,none,favor\n", "judgments"),
        ("text,annotator,label\na b,ann,favor\na b,bo,none\n", "judgments"),
        ("item,annotator,label\n1,ann,favor\n2,bo,none\n", "judgments"),
        ("ID\tTarget\tTweet\tStance\n1\tAtheism\ta b\tFAVOR\n", "judgments"),
    ],
)
def test_a_corpus_is_told_from_judgments(desk, content, holds):
    preview = desk.preview(content)
    assert (preview["content"], preview["problem"]) == (holds, "")


def test_a_file_that_is_no_table_is_refused_and_not_kept(desk, settings):
    before = set(settings.DATA_DIR.glob("uploads/*"))
    assert "application/pdf" in refusal(desk.send(b"%PDF-1.7 words"), 400)
    assert "Unknown key" in refusal(desk.send("text\na\n", colums={}), 400)
    assert desk.listed("uploads") == [] and set(settings.DATA_DIR.glob("uploads/*")) == before


def test_a_large_file_is_previewed_by_a_job(desk, monkeypatch):
    monkeypatch.setattr("studies.uploads.actions.PREVIEWED_AT_ONCE_BYTES", 10)
    upload = ok(desk.send(some_items(3)), 201)
    assert (upload["state"], upload["preview"]) == ("reading", None)
    assert "still being read" in refusal(desk.start(upload), 409)
    desk.api.idle()
    assert desk.listed("uploads")[0]["preview"]["counts"]["items"] == 3


def test_ids_taken_since_the_preview_fail_the_whole_import(desk):
    late = ok(desk.send(some_items(3)), 201)
    desk.take(some_items(3)[2:])
    assert "row 4: duplicate id “i2”" in desk.api.wait(desk.start(late))["error"]
    assert len(desk.listed("items")) == 1


def test_uploads_are_for_owners_and_do_not_linger(desk, researcher_named, django_capture_on_commit_callbacks):
    desk.take(some_items(1))
    kept, dropped = (ok(desk.send([{"text": "Some words"}]), 201)["id"] for _ in range(2))
    viewer, outsider = researcher_named("vic"), researcher_named("eve")
    ok(desk.api.post(desk.path + "members/", json={"name": "vic", "role": "curator"}))
    theirs = outsider.create()
    for path in ("uploads/", f"uploads/{kept}/", f"uploads/{kept}/original"):
        assert (viewer.get(desk.path + path).status_code, outsider.get(desk.path + path).status_code) == (
            403,
            404,
        )
    assert outsider.get(f"studies/{theirs}/uploads/{kept}/").status_code == 404

    folders = [upload.folder for upload in Upload.objects.all()]
    assert desk.api.delete(f"{desk.path}uploads/{dropped}/").status_code == 204
    forget_uploads()
    assert Study.objects.get(slug=desk.slug).uploads.count() == 2
    Upload.objects.update(changed=timezone.now() - timedelta(days=3))
    with django_capture_on_commit_callbacks(execute=True):
        forget_uploads()
    assert [upload["state"] for upload in desk.listed("uploads")] == ["imported"]
    assert not any(folder.exists() for folder in folders)
