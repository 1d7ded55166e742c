"""Removed items are erased, shown to nobody, and counted."""

from itertools import pairwise

import pytest

from studies.models import Job, Study
from studies.removal.actions import remove_items
from tests.classifiers.annotating import test_model_annotators as models
from tests.classifiers.lab import Lab
from tests.classifiers.made import stance_rows
from tests.gold.made import decide, release, span, vote
from tests.studies.removal.made import FAVOR, SECRET, ids_in, remove, report_of, tables_holding, with_secret
from tests.support.clients import ok, refusal, some_items
from tests.support.invariants import assert_places_add_up
from tests.surveys.test_review import SAFE, SAFER, SHOPS, Review


def listed(api, study):
    return [item["id"] for item in ok(api.get(f"studies/{study}/items/"))["results"]]


def test_an_unknown_id_removes_nothing_and_asking_twice_is_harmless(api):
    round = api.launch(items=3)
    path = f"studies/{round.study}/items/remove/"
    assert "no item “i9”. Nothing was removed" in refusal(api.post(path, json={"ids": ["i0", "i9"]}), 400)
    assert "at least one" in refusal(api.post(path, json={"ids": []}), 400)
    assert "10,000" in refusal(api.post(path, json={"ids": list(map(str, range(10_001)))}), 400)
    assert listed(api, round.study) == ["i0", "i1", "i2"]
    assert remove(round, "i0", "i0") == {"removed": 1, "total": 2}
    assert remove(round, "i0") == {"removed": 0, "total": 2}
    assert ok(api.get("studies/"))["results"][0]["items"] == 2
    assert Job.objects.filter(task="erase_copies").count() == 1
    assert "has been removed" in refusal(api.get(f"studies/{round.study}/items/answers/?id=i0"), 404)


def test_another_studys_item_with_the_same_id_stays(api):
    round, other = api.launch(items=2), api.launch(items=2)
    vote(other, ["favor", "none"])
    remove(round, "i0")
    assert listed(api, other.study) == ["i0", "i1"] and len(other.answers()) == 2


def test_a_draft_opens_without_it(api, client):
    study = api.create({"slug": "main", "kind": "stance"}, items=with_secret(3))
    assert client.remove_items(study, ["i1"]) == 1
    assert SECRET not in api.get(f"studies/{study}/rounds/main/preview/").text
    assert sorted(ids_in(api.open(study, "main").join().held())) == ["i0", "i2"]


@pytest.mark.parametrize("stage", ["open", "pause", "close"])
def test_no_row_keeps_a_word_of_it_and_the_round_stays_whole(api, stage):
    items = with_secret(4, text2="Quince again", topic="Quince", source="Quince")
    round = api.launch("spans", items, judgments_per_unit=2, settings={"targets": ["parking"]})

    def mark(assignment):
        text = assignment["items"][0]["text"]
        return FAVOR | {"spans": [span(text, "Quince" if text == SECRET else "parking")]}

    first, _ = vote(round, mark, mark)
    history = ok(first.get("work/history/"))["assignments"]
    (theirs,) = (one for one in history if one["items"][0]["id"] == "i1")
    ok(first.post("work/notes/", json={"text": "Quince Lane is an address", "assignment": theirs["id"]}))
    ok(decide(round, "i1", "edit", labels=FAVOR, spans=[span(SECRET, "Quince")], note="Quince"))
    report_of(round)
    if stage != "open":
        ok(round.act(stage))
    assert len(tables_holding("Quince")) >= 4

    remove(round, "i1")
    assert tables_holding("Quince") == set()
    assert sorted(ids_in(ok(first.get("work/history/"))["assignments"])) == ["i0", "i2", "i3"]
    assert "i1" not in ids_in(ok(api.get(f"{round.path}preview/"))["assignments"])
    assert [round.progress()[name] for name in ("units", "needed", "answered")] == [3, 6, 6]
    report = ok(api.get(f"{round.path}report/"))
    assert (report["counts"]["items"], report["left_out"]["removed_items"]) == (3, 1)
    assert "leave out 1 removed item, with 2 judgments" in report["methods"]
    assert_places_add_up()


def test_an_answer_on_its_way_is_acknowledged_and_not_kept(api):
    round = api.launch(
        "spans", with_secret(8), judgments_per_unit=1, order="listed", settings={"targets": ["x"]}
    )
    person = round.join()
    held = person.held()[1]
    remove(round, "i1")
    work = ok(person.answer(held, FAVOR | {"spans": [span(SECRET, "Quince", "x")]}, revision=5))
    assert ids_in(work["assignments"]) == ["i0", "i2", "i3", "i4", "i5"] and work["progress"]["total"] == 7
    assert person.work(FAVOR)["state"] == "finished"
    assert (round.progress()["answered"], round.progress()["needed"]) == (7, 7)
    assert tables_holding("Quince") == set()
    assert_places_add_up()


def test_someone_who_judged_it_still_gets_every_other_item(api):
    round = api.launch(items=8, judgments_per_unit=1, order="listed", repeats=0.25)
    person = round.join()
    person.work(FAVOR, most=3)
    remove(round, "i0", "i1")
    assert person.work(FAVOR)["state"] == "finished"
    assert {one["items"][0] for one in round.answers()} == {f"i{n}" for n in range(2, 8)}
    assert round.progress()["answered"] == round.progress()["needed"] == 6


def test_a_thread_is_cut_where_its_item_was(api):
    items = with_secret(4)
    for above, item in pairwise(items):
        item["parent"] = above["id"]
    round = api.launch(items=items)
    person = round.join()
    assert SECRET in str(person.held())
    remove(round, "i1")
    threads = {one["items"][0]["id"]: [up["id"] for up in one.get("thread", ())] for one in person.held()}
    assert threads == {"i0": [], "i2": [], "i3": ["i2"]}


def test_a_removed_id_comes_back_as_a_new_item_without_the_old_answers(api):
    round = api.launch(items=with_secret(2), judgments_per_unit=1, order="listed")
    (person,) = vote(round, ["favor", "favor"])
    old = ok(person.get("work/history/"))["assignments"][1]
    ok(decide(round, "i1", "edit", labels={"stance": "none"}))
    remove(round, "i1")
    api.result(api.upload(round.study, [{"id": "i1", "text": "Ann lives nearby."}]))
    ok(person.answer(old, {"stance": "none"}, revision=9))
    assert ok(api.get(f"studies/{round.study}/items/answers/?id=i1"))["results"] == []
    ok(round.act("add-items"))
    assert [one["items"][0]["text"] for one in person.held()] == ["Ann lives nearby."]
    person.work({"stance": "against"})
    assert release(round).column("label") == {"i0": "favor", "i1": "against"}


def test_a_later_release_leaves_it_out_and_counts_it(api):
    round = api.launch(items=with_secret(3), judgments_per_unit=1)
    round.join().work(FAVOR)
    remove(round, "i1")
    made = release(round)
    assert list(made.column("label")) == ["i0", "i2"]
    assert made.column("reason", "main.exclusions.csv") == {"i1": "removed"}
    assert "removed" in made.file("README.md").decode()


def test_an_imported_round_loses_it_too(desk):
    rows = [
        {"item": item["id"], "text": item["text"], "annotator": who, "label": "favor"}
        for item in with_secret(3)
        for who in "ab"
    ]
    desk.take(rows)
    ok(desk.api.post(desk.path + "items/remove/", json={"ids": ["i1"]}))
    assert len(desk.answers()) == 4 and desk.report()["left_out"]["judgments"] == 2
    assert tables_holding("Quince") == set()


def test_the_record_of_its_upload_forgets_it(desk):
    desk.take(
        [{"id": "a", "text": f"{SECRET} http://x.example/1"}, *some_items(2)], prepare={"replace_links": True}
    )
    original = f"{desk.path}uploads/{desk.listed('uploads')[0]['id']}/original"
    assert desk.api.get(original).status_code == 200
    with pytest.MonkeyPatch.context() as patch:
        # The test's own transaction never commits.
        patch.setattr("studies.uploads.erasing.transaction.on_commit", lambda action: action())
        remove_items(Study.objects.get(slug=desk.slug), ["a"])
    assert tables_holding("Quince") == set() and desk.api.get(original).status_code == 404


def test_an_item_takes_its_assertions_along_and_its_id_is_not_used_again(api):
    review = Review(api)
    ok(review.rule("merge", SAFE, SAFER))
    api.result(review.make_items())
    remove(review.round, "ideas-1")
    assert tables_holding("streets safe") == set() and SHOPS in review.rows()
    ok(review.rule("accept", SHOPS))
    api.result(review.make_items())
    assert review.items() == {"ideas-2": SHOPS}


def test_a_models_answers_on_it_go(api, endpoint):
    round = api.launch(items=3)
    result = models.run(round)
    remove(round, "i0")
    assert [one["items"] for one in models.answers(round, result)] == [["i1"], ["i2"]]
    assert (models.estimate(round)["units"], models.estimate(round)["requests"]) == (2, 0)


def test_a_model_neither_labels_it_nor_learns_from_it(api):
    rows = stance_rows(30)
    lab = Lab.labelled(api, rows[:24], unlabelled=rows[24:])
    model = lab.train(model="maxent")
    api.result(api.post(model + "labels/"))
    remove(lab.round, rows[24]["item"])
    assert [one["item"] for one in lab.get(model + "labels/")["results"]] == [
        row["item"] for row in rows[25:]
    ]
    assert lab.get(model)["labelled"]["count"] == 5
    remove(lab.round, rows[0]["item"])
    api.result(api.upload(lab.study, [{"id": rows[0]["item"], "text": "Quite another text"}]))
    assert lab.get(lab.train(model="maxent") + "evaluation/")["counts"]["examples"] == 23


def test_a_copy_of_the_round_opens_without_it(api):
    round = api.launch(items=4)
    copy = api.result(round.act("copy", items="sample", size=4))["round"]
    remove(round, "i1")
    assert sorted(ids_in(api.open(round.study, copy).join().held())) == ["i0", "i2", "i3"]


def test_the_audit_log_shows_a_removal(api, signed_in):
    remove(round := api.launch(items=3), "i0", "i1")
    assert "items: 2" in signed_in("ada").get(f"/studies/{round.study}/settings/audit/").text


def test_a_researchers_browser_may_keep_no_text(api, signed_in):
    round, owner = api.launch(items=with_secret(3)), signed_in("ada")
    for path in (f"/studies/{round.study}/items/", f"/api/v1/studies/{round.study}/items/"):
        reply = owner.get(path)
        assert SECRET in reply.text and reply.headers["Cache-Control"] == "no-store"
    assert "no-store" not in owner.get("/static/standpoint/icon.svg").headers["Cache-Control"]


@pytest.mark.parametrize("kind", ["stance", "bws"])
def test_the_question_names_only_what_the_removal_concerns(api, signed_in, kind):
    round = api.launch(kind, items=8)
    if kind == "stance":
        round.join().work(FAVOR)
    asked = signed_in("ada").get(f"/studies/{round.study}/items/remove/?item=1").text
    assert ("tuples go on" in asked, "trained again" in asked) == (kind == "bws", kind == "stance")


def test_the_pages_ask_first(api, signed_in):
    round = api.launch(items=with_secret(3))
    round.join().work(FAVOR)
    owner, path = signed_in("ada"), f"/studies/{round.study}/items/"
    assert f"{path}remove/?item=1" in owner.get(f"{path}one/?id=i1").text
    asked = owner.get(f"{path}remove/?item=1&item=2").text
    assert SECRET in asked and "2 judgments are erased" in asked and len(listed(api, round.study)) == 3
    for _ in range(2):
        after = owner.post(f"{path}remove/?item=1&item=2", {"action": "remove"}, follow=True).text
        assert "1 item " in after and "2 removed" in after and SECRET not in after
    assert "No item is chosen" in owner.get(f"{path}remove/?item=1").text
    assert "Remove" not in signed_in("vic", viewer=round.study).get(path).text


def test_a_position_beyond_any_number_chooses_nothing(api, signed_in):
    study = api.launch(items=2).study
    page = signed_in("ada").get(f"/studies/{study}/items/remove/", {"item": "9" * 19})
    assert page.status_code == 200 and page.context["items"] == []
