"""Undoing uploads, texts that the study has already, and items that came as ids alone."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import connection

from studies.errors import Refusal
from studies.items.ids import are_texts
from studies.models import Item, Participant, Upload
from tests.classifiers.lab import Lab
from tests.classifiers.made import stance_rows
from tests.gold.made import Released
from tests.studies.removal.made import FAVOR, SECRET, tables_holding, with_secret
from tests.support.clients import as_csv, ok, refusal, some_items
from tests.surveys.test_review import SAFE, Review

TEXTS = [{"text": f"Text {n}"} for n in range(3)]
ROWS = [row | {"item": f"t{n}"} for n, row in enumerate(stance_rows(24))]
BARE = [{"item": row["item"], "annotator": who, "label": row["label"]} for row in ROWS for who in "ab"]
THEIR_TEXTS = [{"id": row["item"], "text": row["text"], "source": "forum"} for row in ROWS]


def undo_path(desk, latest=0):
    return f"{desk.path}uploads/{desk.listed('uploads')[latest]['id']}/undo/"


def undo(desk, latest=0):
    """What is foreseen is what happens."""
    path = undo_path(desk, latest)
    foreseen = ok(desk.api.get(path))
    assert desk.api.result(desk.api.post(path)) | {"problem": ""} == foreseen
    return foreseen


def texts(desk):
    return {item["id"]: item["text"] for item in desk.listed("items")}


def judged(items, *people):
    return [
        {"item": one["id"], "text": one["text"], "annotator": who, "label": "favor"}
        for one in items
        for who in people
    ]


def add_round(desk, **round):
    document = ok(desk.api.get(desk.path))
    document["rounds"].append({"slug": "main", "kind": "stance", **round})
    ok(desk.api.put(desk.path, json=document))


def test_an_undone_upload_makes_way_for_its_correction(desk):
    desk.take([{"id": "first", "text": "It stays."}])
    desk.api.result(desk.api.upload(desk.slug, with_secret(3)))
    add_round(desk, judgments_per_unit=1)
    round = desk.api.open(desk.slug, "main")
    round.join().work(FAVOR)
    foreseen = undo(desk)
    assert (foreseen["items"], foreseen["answers"], list(texts(desk))) == (3, 3, ["first"])
    assert tables_holding("Quince") == set() and desk.listed("uploads")[0]["state"] == "undone"
    assert desk.api.result(desk.api.post(undo_path(desk)))["items"] == 3
    assert "was undone" in refusal(desk.start(desk.listed("uploads")[0]), 409)
    assert desk.take(some_items(3))["total"] == 4
    ok(round.act("add-items"))
    assert [one["items"] for one in round.answers()] == [["first"]] and len(round.join().held()) == 3


def test_a_corrected_file_without_ids_gets_the_same_numbers(desk):
    desk.take(TEXTS)
    undo(desk)
    desk.take(TEXTS[::-1])
    assert texts(desk) == {"1": "Text 2", "2": "Text 1", "3": "Text 0"}


def test_undone_judgments_leave_what_other_rounds_need(desk):
    desk.take(judged(with_secret(3), "ann", "bo"))
    desk.take(judged(some_items(1), "bo", "cy"), name="second.csv")
    foreseen = undo(desk, 1)
    assert [foreseen[name] for name in ("round", "items", "kept_items", "answers")] == ["pilot", 2, 1, 6]
    assert [round["slug"] for round in desk.listed("rounds")] == ["second"] and len(
        desk.answers("second")
    ) == 2
    assert tables_holding("Quince") == set()
    assert sorted(Participant.objects.values_list("pseudonym", flat=True)) == ["bo", "cy"]
    assert desk.take(judged(some_items(3), "ann", "bo"))["round"] == "pilot"


def test_what_cannot_be_undone_says_why(desk, api):
    desk.preview(TEXTS)
    assert "Discard it" in refusal(api.post(undo_path(desk)), 409)
    desk.take(judged(some_items(2), "ann", "bo"))
    made = Released(api, desk.slug)
    assert "Retract it first" in refusal(api.post(undo_path(desk)), 409)
    ok(api.post(made.path + "retract/", json={"reason": "The wrong file"}))
    assert undo(desk)["items"] == 2
    review = Review(api)
    ok(review.rule("accept", SAFE))
    api.result(review.make_items())
    desk.path = f"studies/{review.study}/"
    assert "assertions that people wrote" in ok(api.get(undo_path(desk)))["problem"]


def test_an_upload_is_undone_in_the_browser_and_by_the_client(desk, client, signed_in):
    desk.take(TEXTS)
    desk.take(with_secret(2))
    owner, path = signed_in("ada"), f"/{undo_path(desk)}".replace("/uploads/", "/items/uploads/")
    assert path in owner.get(f"/{desk.path}items/").text
    assert "2 items and 0 judgments are erased" in owner.get(path).text
    assert "Undoing pilot.csv" in owner.post(path, {"action": "undo"}, follow=True).text
    desk.api.idle()
    assert "was undone" in owner.get(path.removesuffix("undo/")).text and SECRET not in str(texts(desk))
    first = client.uploads(desk.slug)[1]
    assert (
        client.preview_undo(desk.slug, first)["items"] == client.undo_upload(desk.slug, first)["items"] == 3
    )


def test_a_file_without_ids_is_not_imported_twice(desk):
    desk.take(TEXTS)
    again = desk.api.result(desk.api.upload(desk.slug, TEXTS))
    assert (again["imported"], again["repeated"], again["total"]) == (0, 3, 3)
    assert "has already are left out: 3, such as that of the item “1”" in again["warnings"][0]
    more = [{"text": " Text  1"}, {"text": "New"}]
    assert desk.preview(more)["counts"] == {"rows": 2, "items": 1, "repeated": 1, "skipped": 1}
    assert desk.take(more)["total"] == 4 and desk.take(more, repeated_texts="keep")["total"] == 6


def test_a_text_is_recognised_before_and_after_its_preparation(desk):
    linked = [{"text": "See http://x.example/1"}]
    desk.take(linked, prepare={"replace_links": True})
    assert desk.take(linked)["imported"] == desk.take([{"text": "See [link]"}])["imported"] == 0


def test_repeated_texts_with_ids_or_other_targets_are_pointed_out_and_kept(desk):
    desk.take(TEXTS)
    named = [{"id": "x", "text": "Text 0"}]
    assert "imported again" in desk.preview(named)["warnings"][0]
    assert desk.take(named, repeated_texts="skip")["imported"] == 0 and desk.take(named)["imported"] == 1
    aimed = desk.take([{"text": "Text 1", "target": "Cars"}])
    assert aimed["imported"] == 1 and "another target" in aimed["warnings"][0]
    assert "has already" in str(desk.preview(judged([{"id": "y", "text": "Text 2"}], "a", "b"))["warnings"])


def test_the_preview_lets_repeated_texts_in(desk, signed_in):
    desk.take(TEXTS)
    owner, path = signed_in("ada"), f"/{desk.path}items/uploads/{ok(desk.send(TEXTS))['id']}/"
    assert "0 items of 3" in owner.get(path).text
    form = {"action": "change", "content": "items"}
    for choice, count in (("keep", 3), ("keep", 3), ("skip", 0)):
        owner.post(path, form | {"repeated_texts": choice})
        assert desk.listed("uploads")[0]["preview"]["counts"]["items"] == count


def lab_of(desk):
    return Lab(SimpleNamespace(researcher=desk.api, study=desk.slug))


def test_ids_alone_teach_no_model_until_they_have_their_texts(desk, api, signed_in):
    assert "columns id and text" in desk.take(BARE)["warnings"][-1]
    assert "24 items have only an id" in signed_in("ada").get(f"/{desk.path}items/").text
    assert set(Released(api, desk.slug).column("text", "pilot.csv").values()) == {""}
    assert "cannot learn from ids" in refusal(lab_of(desk).start(model="maxent"), 400)
    add_round(desk, active_learning={})
    assert "only an id: 24" in refusal(api.post(f"{desk.path}rounds/main/open/"), 400)

    given = [*THEIR_TEXTS, {"id": "new", "text": "A new one"}]
    assert desk.preview(given)["counts"] == {"rows": 25, "items": 1, "texts_given": 24}
    assert api.result(api.upload(desk.slug, given))["texts_given"] == 24
    assert texts(desk) == {row["id"]: row["text"] for row in given} and len(desk.answers()) == 48
    assert ok(api.get(f"{desk.path}items/?without_text=true"))["count"] == 0
    assert lab_of(desk).train(model="maxent")
    assert "duplicate id" in refusal(api.upload(desk.slug, given), 400)


def test_texts_come_with_later_judgments_too(desk):
    desk.take(BARE)
    assert desk.take(judged(THEIR_TEXTS[:2], "c", "d"), name="more.csv")["texts_given"] == 2
    assert list(texts(desk).values())[:3] == [ROWS[0]["text"], ROWS[1]["text"], "t2"]


def test_wrong_texts_can_be_taken_back_until_people_have_judged_them(desk):
    desk.take(BARE)
    desk.take([{"id": "t0", "text": SECRET, "topic": "Quince", "source": "Quince"}])
    assert (undo(desk)["texts"], len(desk.answers()), tables_holding("Quince")) == (1, 48, set())
    desk.take(THEIR_TEXTS)
    add_round(desk)
    desk.api.open(desk.slug, "main").join().work(FAVOR, most=1)
    assert "People have judged" in refusal(desk.api.post(undo_path(desk)), 409)


@pytest.mark.parametrize("text", [lambda key: "", lambda key: key], ids=["empty", "id as text"])
def test_the_command_learns_nothing_from_a_release_of_ids(tmp_path, text):
    gold, items = tmp_path / "gold.csv", tmp_path / "items.csv"
    gold.write_bytes(
        as_csv([{"item": row["item"], "text": text(row["item"]), "label": row["label"]} for row in ROWS])
    )
    items.write_bytes(as_csv(THEIR_TEXTS))
    arguments = ["train", gold, "--model", "maxent", "--out", tmp_path / "model"]
    with pytest.raises((CommandError, Refusal), match="cannot learn from ids"):
        call_command(*arguments)
    call_command(*arguments, "--items", items)
    assert (tmp_path / "model").exists()


@pytest.mark.parametrize(
    ("names", "as_labelled", "as_terms"),
    [
        (["17", "t18", "tweet_a", "https://x.example/a"], False, False),
        (["17 / Climate Change", "18 / Climate Change"], False, False),
        (["happy", "sad", "not bad"], False, True),
        (["Ban all cars.", "We need 2 more lanes"], True, True),
    ],
)
def test_items_that_are_named_by_their_words_have_a_text(names, as_labelled, as_terms):
    assert (are_texts(names, terms=False), are_texts(names, terms=True)) == (as_labelled, as_terms)


def test_uploads_of_the_released_version_are_traced(desk):
    desk.take(TEXTS)
    desk.take(BARE, id_prefix="old-")
    desk.take("item1,item2,item3,best,worst\nhappy,sad,calm,happy,sad\n", name="words.csv")
    desk.take(some_items(2))
    for item in Item.objects.filter(text=""):
        Item.objects.filter(pk=item.pk).update(text=item.key.removeprefix("old-"))
    for upload in Upload.objects.filter(result__has_key="round"):
        upload.result["warnings"] = ["Items with no text, which take their id as their text: 24."]
        upload.save(update_fields=["result"])
    Upload.objects.update(first_item=None)
    migration = import_module("studies.migrations.0009_items_of_earlier_uploads")
    migration.trace_uploads(apps, SimpleNamespace(connection=connection))
    assert list(Upload.objects.values_list("first_item", flat=True)) == [30, 27, 3, 0]
    assert [item.key for item in Item.objects.filter(text="") if not item.key.startswith("old-")] == []
    assert Item.objects.filter(text="").count() == undo(desk, 2)["items"] == 24
