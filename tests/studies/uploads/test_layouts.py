"""Uploads that are read by a layout, and ask where a file is unclear."""

import json

import pytest

from agreement.analysis.files import Sources, analyze_file
from agreement.analysis.options import ReportOptions
from crowd.withdrawals.actions import withdraw_participant
from standpoint.client import Question
from studies.judgments import Layout
from studies.models import Participant, Round
from tests.studies.judgments.test_kept_files import EXPECTED, FILES, WITHOUT_ALPHA, alpha_of
from tests.studies.uploads.conftest import workbook
from tests.support.clients import ok, refusal

WORDS = ["never", "sometimes", "often", "always"]
SCALE = "id,Ann,Bo\n" + "".join(f"t{n},{WORDS[n % 4]},{WORDS[(n + (n % 3 == 0)) % 4]}\n" for n in range(16))
TWO_RATINGS = "item,annotator,label,clarity\n" + "".join(
    f"t{n},{who},{(n + step) % 5 + 0.5},{(n * step) % 4}\n"
    for n in range(12)
    for step, who in enumerate("abc")
)


def layout_of(options):
    flag, value = (options or "--level nominal").split()
    return {
        "--level": {"level": value},
        "--labels": {"labels": value.split(",")},
        "--kind": {"shape": value},
    }[flag]


@pytest.mark.parametrize("row", EXPECTED, ids=[row["file"] for row in EXPECTED])
def test_the_right_value_or_a_question_whose_first_answer_gives_it(desk, client, row):
    path = FILES / row["file"]
    assert client.preview_upload(desk.slug, path)["preview"]["content"] == "judgments"
    upload = client.preview_upload(desk.slug, path, layout=layout_of(row["options"]))
    if upload["state"] == "refused":
        assert row["may_ask"] == "yes", upload["problem"]
        upload = client.choose_reading(desk.slug, upload, 0)
    result = client.import_upload(desk.slug, upload)
    report = desk.report(result["round"])
    if row["alpha"]:
        assert alpha_of(report) == pytest.approx(float(row["alpha"]), abs=5e-4)
    else:
        assert report["counts"]["judgments"] == WITHOUT_ALPHA.get(row["file"], 40)
    assert report["source"]["reading"] == result["reading"]
    assert result["reading"][0] == upload["preview"]["reading"][0]
    assert not any(
        f"'{name}" in json.dumps(result["reading"]) for name in ("Ann'", "Ann ", "Ann.", "Bo", "Cy")
    )


@pytest.mark.parametrize(
    ("content", "layout", "kind", "level"),
    [
        (SCALE, {}, "stance", "nominal"),
        (SCALE, {"level": "ordinal"}, "rating", "ordinal"),
        (SCALE, {"level": "interval", "labels": [*WORDS[:2], "usually", *WORDS[2:]]}, "rating", "interval"),
        (TWO_RATINGS, {}, "rating", "interval"),
        (TWO_RATINGS, {"level": "ordinal"}, "rating", "ordinal"),
        (TWO_RATINGS, {"level": "ratio"}, "rating", "ratio"),
    ],
    ids=["words", "ordinal words", "interval words", "numbers", "ordinal numbers", "ratio"],
)
def test_the_saved_layout_gives_analyze_the_rounds_figures(
    desk, client, tmp_path, content, layout, kind, level
):
    (path := tmp_path / "pilot.csv").write_text(content)
    upload = client.preview_upload(desk.slug, path, layout=layout)
    assert client.import_upload(desk.slug, upload)["kind"] == kind
    saved = Layout.model_validate(client.layout(desk.slug, upload))
    report = desk.report()
    expected, _ = analyze_file(Sources(path, saved), ReportOptions(seed=report["seed"]))
    assert saved.level == level
    for name, figure in json.loads(json.dumps(expected["measures"])).items():
        assert report["measures"][name] == pytest.approx(figure, abs=1e-9), name
    round = Round.objects.get()
    assert {one.level for one in round.variables} == {level}
    assert desk.api.result(desk.api.post(desk.path + "releases/"))["number"] == 1


def test_a_level_that_the_labels_or_the_kind_cannot_have_is_refused(desk):
    words = SCALE.replace("never", "red")
    assert "listed from the lowest up" in desk.preview(words, layout={"level": "ordinal"})["problem"]
    assert "must be numbers" in desk.preview(SCALE, layout={"level": "ratio"})["problem"]
    assert "labels are nominal" in desk.preview(SCALE, kind="stance", layout={"level": "ordinal"})["problem"]
    assert "Unknown key" in refusal(desk.send(SCALE, layout={"levle": "ordinal"}), 400)


def test_the_client_raises_a_question_with_its_answers(desk, client, tmp_path):
    with pytest.raises(Question, match=r"0: 'NA' means no answer \(\d+ judgments") as question:
        client.upload_judgments(desk.slug, FILES / "missing_NA.csv")
    assert desk.listed("uploads") == []
    (saved := tmp_path / "layout.json").write_text(json.dumps(question.value.readings[0]["layout"]))
    assert (
        "No answer: 'NA'."
        in client.upload_judgments(desk.slug, FILES / "missing_NA.csv", layout=saved)["reading"]
    )


@pytest.mark.parametrize("hidden", ["at once", "by withdrawing"])
def test_a_hidden_name_is_on_no_record(desk, hidden):
    rows = [["id", "Quentin's label"], *([f"t{n}", WORDS[n % 2]] for n in range(8))]
    choices = {"content": "judgments", "pseudonyms": hidden == "at once"}
    desk.take(workbook(Quentin=rows, Bo=rows), "pilot.xlsx", **choices)
    desk.take("id,Quentin\nt1,never\nt9,never\n", "Quentin.csv", add_to="pilot")
    assert "quentin" not in json.dumps(desk.report()["source"]).lower()
    if hidden == "by withdrawing":
        withdraw_participant(Participant.objects.get(pseudonym="Quentin"))
        desk.take(workbook(Quentin=rows, Bo=rows), "again.xlsx", **choices)
    assert "quentin" not in json.dumps([desk.listed("uploads"), desk.listed("jobs"), desk.answers()]).lower()


def test_counts_keep_their_unnamed_annotators(desk, client):
    upload = client.preview_upload(desk.slug, FILES / "count_table.csv", pseudonyms=True, round="pilot")
    assert client.import_upload(desk.slug, client.choose_reading(desk.slug, upload, 0))["annotators"] == 0
    assert {answer["annotator"] for answer in desk.answers()} == {"unnamed 1", "unnamed 2", "unnamed 3"}
    assert "might count twice" in desk.preview("id,label\np01,favor\n", add_to="pilot")["problem"]


@pytest.mark.parametrize(
    "header",
    ["id,text,likes,shares,replies", "Nr,Beitrag,Likes,Geteilt,Antworten", "id,text,user,score,month"],
)
def test_a_corpus_is_not_asked_about(desk, header):
    rows = [f"{n},Post {n} about lanes,{n * n % 37},{n % 3 * 11 or 'NA'},{n % 7}\n" for n in range(40)]
    preview = desk.preview(f"{header}\n{''.join(rows)}")
    assert (preview["content"], preview["problem"], preview["counts"]["items"]) == ("items", "", 40)


def test_plain_items_are_not_read_as_judgments_first(desk, monkeypatch):
    monkeypatch.setattr("studies.uploads.judgments.planning.read_judgments", None)
    assert desk.preview("id,text,topic\n1,Words,Lanes\n")["counts"]["items"] == 1


@pytest.mark.parametrize("more", ["", ",label"])
def test_rows_without_a_text_are_skipped_on_request(desk, more):
    content = "".join(row + more + "\n" for row in ("id,text", "1,Words", "2, ", "3,More", "4,"))
    preview = desk.preview(content)
    assert (
        "row 3: the text is empty, as in 1 more row" in preview["problem"] and preview["counts"]["empty"] == 2
    )
    assert "left out: 2 (first at pilot.csv, row 3)" in desk.take(content, empty_texts="skip")["warnings"][0]
    assert [item["id"] for item in desk.listed("items")] == ["1", "3"]


def test_items_take_a_header_a_sheet_and_an_encoding(desk):
    lines = "Night trains, again\nNever\n"
    assert desk.preview(lines, "posts.txt")["content"] == "items"
    assert "read as one text" in desk.take(lines, layout={"header": 0})["warnings"][0]
    book = workbook(Old=[["text"], ["Stale"]], New=[["text"], ["Fresh"]])
    assert desk.preview(book, "posts.xlsx")["sample"]["sheets"] == ["Old", "New"]
    desk.take(book, "posts.xlsx", layout={"sheets": ["New"]})
    upload = ok(desk.send("text\nPříliš žluťoučký\n".encode("cp1250"), layout={"encoding": "utf-8"}), 201)
    assert "not text in UTF-8" in upload["problem"]
    revised = ok(desk.api.put(f"{desk.path}uploads/{upload['id']}/", json={"layout": {"encoding": "cp1250"}}))
    assert revised["preview"]["sample"]["accented"] == ["Příliš", "žluťoučký"]
    assert "Windows-1250" in desk.api.result(desk.start(upload))["reading"][0]
    texts = [item["text"] for item in desk.listed("items")]
    assert texts == ["Night trains, again", "Never", "Fresh", "Příliš žluťoučký"]
