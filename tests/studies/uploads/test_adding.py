"""A file per coder, uploaded one after another into one round."""

import json

import pytest

from crowd.quality.actions import exclude_participant
from studies.models import Participant, Round, Upload
from tests.studies.judgments.test_kept_files import FILES, alpha_of
from tests.support.clients import ok
from tests.support.invariants import assert_places_add_up

CODERS = FILES / "file_per_coder"


def labels(**by_item):
    return [{"id": item, "text": f"Text {item}", "label": label} for item, label in by_item.items()]


@pytest.fixture
def add(desk):
    def add(name, rows, **choices):
        if Round.objects.filter(slug="pilot").exists():
            return desk.take(rows, name, add_to="pilot", **choices)
        layout = {"people": "files"} | choices.pop("layout", {})
        return desk.take(rows, name, round="pilot", layout=layout, **choices)

    return add


@pytest.fixture
def undo(desk, client):
    def undo(name):
        upload = next(one for one in desk.listed("uploads") if one["name"] == name)
        foreseen = client.preview_undo(desk.slug, upload)
        assert client.undo_upload(desk.slug, upload) | {"problem": ""} == foreseen
        assert_places_add_up()
        return foreseen

    return undo


def standing(desk):
    assert_places_add_up()
    return {(one["annotator"], *one["items"]): next(iter(one["value"].values())) for one in desk.answers()}


def offered():
    round = Round.objects.get(slug="pilot")
    return list(round.variables[0].values)


def test_one_after_another_gives_the_figures_of_all_at_once(desk, client, add):
    add("Ann.csv", (CODERS / "Ann.csv").read_bytes())
    desk.report()
    for name in ("Bo.csv", "Cy.csv"):
        assert add(name, (CODERS / name).read_bytes())["warnings"] == []
    desk.api.idle()
    report = ok(desk.api.get(f"{desk.path}rounds/pilot/report/"))
    assert alpha_of(report) == pytest.approx(0.8421, abs=5e-4)
    assert report["source"]["reading"][0] == "The judgments come from 3 uploads."
    progress = ok(desk.api.get(f"{desk.path}rounds/pilot/"))["progress"]
    assert (progress["answered"], progress["needed"], Round.objects.get().spec.judgments_per_unit) == (
        60,
        60,
        3,
    )
    together = client.upload_judgments(desk.slug, sorted(CODERS.iterdir()))
    assert desk.report(together["round"])["counts"] == report["counts"]
    assert desk.api.result(desk.api.post(desk.path + "releases/"))["number"] == 1
    assert "Retract it first" in client.preview_undo(desk.slug, desk.listed("uploads")[1])["problem"]


def test_each_upload_is_undone_alone(desk, add, undo):
    add("Ann.csv", labels(a="good", b="good"))
    result = add("Bo.csv", labels(a="Good ", b="bad", c="odd", d="bad"))
    assert result["warnings"] == [
        "Labels that are new to the round: 'bad', 'odd'.",
        "Items that are new to the round: 2 of 4.",
    ]
    add("Cy.csv", labels(a="good", d="bad"))
    assert (offered(), standing(desk)["Bo", "a"]) == (["good", "bad", "odd"], "good")
    exclude_participant(Participant.objects.get(pseudonym="Cy"), "Careless")
    assert add("ann (1).csv", labels(a="bad", b="good"))["replaced"] == 2
    assert standing(desk)["Ann", "a"] == "bad" and desk.report()["counts"]["judgments"] == 6

    foreseen = undo("Bo.csv")
    assert [foreseen[key] for key in ("answers", "items", "kept_items", "kept_round")] == [4, 1, 1, "pilot"]
    desk.api.idle()
    report = ok(desk.api.get(f"{desk.path}rounds/pilot/report/"))
    assert '"Bo"' not in json.dumps(report) and not report["left_out"]["removed_items"]
    assert (offered(), [item["id"] for item in desk.listed("items")]) == (["good", "bad"], ["a", "b", "d"])
    undo("ann (1).csv")
    assert standing(desk) == {
        ("Ann", "a"): "good",
        ("Ann", "b"): "good",
        ("Cy", "a"): "good",
        ("Cy", "d"): "bad",
    }
    undo("Ann.csv")
    add("Bo.csv", labels(c="bad"))
    assert set(standing(desk)) == {("Cy", "a"), ("Cy", "d"), ("Bo", "c")}
    undo("Bo.csv")
    assert undo("Cy.csv")["round"] == "pilot"
    assert (desk.listed("items"), desk.listed("rounds"), desk.listed("participants")) == ([], [], [])


def test_a_first_file_that_named_nobody_is_known_again(desk, add):
    desk.take(labels(a="good", b="bad"), "Ann.csv", round="pilot")
    # As the released version left it.
    Upload.objects.update(
        result={key: one for key, one in Upload.objects.get().result.items() if key != "share"}
    )
    add("Ann_v2.csv", labels(a="bad"))
    add("sheet.csv", "id,verdict of mine\nb,odd\n", layout={"annotator": "Bo"})
    assert standing(desk) == {("gold", "a"): "bad", ("gold", "b"): "bad", ("Bo", "b"): "odd"}


def test_texts_without_ids_are_matched_in_any_order(desk, add):
    add("Ann.csv", "text,label\nFirst one,good\nSecond one,bad\n")
    add("Bo.csv", "text,label\nThird one,good\nSecond one,bad\nFirst  one,good\n")
    assert [standing(desk)["Bo", key] for key in "123"] == ["good", "bad", "good"]
    assert [item["text"] for item in desk.listed("items")] == ["First one", "Second one", "Third one"]


def test_a_scale_grows_and_keeps_its_level(desk, add, undo):
    add("Ann.csv", labels(a="2", b="3"), layout={"level": "interval"})
    add("Bo.csv", labels(a="1", b="4"))
    assert offered() == list("1234")
    add("Cy.csv", labels(a="1.5", b="3"))
    assert standing(desk)["Cy", "a"] == 1.5 and desk.report()["counts"]["judgments"] == 6
    undo("Cy.csv")
    assert offered() == list("1234")
    assert "must be numbers" in desk.preview(labels(a="high"), add_to="pilot")["problem"]
    assert (
        "are interval" in desk.preview(labels(a="1"), add_to="pilot", layout={"level": "ordinal"})["problem"]
    )


def test_a_new_word_needs_its_place_in_the_order(desk, add):
    add("Ann.csv", labels(a="meh", b="wow"), layout={"level": "ordinal", "labels": ["meh", "wow"]})
    assert "not one of the labels" in desk.preview(labels(a="ok"), add_to="pilot")["problem"]
    wrong = {"labels": ["wow", "ok", "meh"]}
    assert "keep the round's order" in desk.preview(labels(a="ok"), add_to="pilot", layout=wrong)["problem"]
    add("Bo.csv", labels(a="OK"), layout={"labels": ["meh", "ok", "wow"]})
    assert offered() == ["meh", "ok", "wow"]


def test_tuples_join_their_round(desk):
    rows = "item1,item2,item3,best,worst\na,b,c,a,c\nb,c,d,b,d\n"
    assert desk.take(rows, "Ann.csv", layout={"annotator": "Ann"})["round"] == "judgments"
    desk.take(rows + "a,c,d,a,d\n", "Bo.csv", add_to="judgments")
    assert (Round.objects.get().unit_count, len(desk.answers("judgments"))) == (3, 5)
    assert_places_add_up()


def test_only_a_closed_imported_round_takes_a_file(desk, add):
    assert "no imported round “pilot”" in desk.preview(labels(a="good"), add_to="pilot")["problem"]
    add("Ann.csv", labels(a="good", b="bad"))
    assert "that id stands for" in desk.preview("id,text,label\na,Other,bad\n", add_to="pilot")["problem"]
    late = ok(desk.send(labels(a="good", c="bad"), add_to="pilot"), 201)
    Round.objects.update(state="paused")
    assert "Close the round" in desk.api.wait(desk.start(late))["error"]
    assert len(desk.listed("items")) == 2
