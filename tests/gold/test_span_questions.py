"""A question that spans carry, and further questions beside them, from the answer to the release and back."""

import io
import json

import krippendorff
import pytest
from pyarrow import parquet

from studies.judgments import read_judgments
from tests.gold.made import decide, disputes, look, release, span, vote
from tests.studies.uploads.conftest import Desk
from tests.support.clients import ok, refusal

TEXT = "Lanes cost a fortune, and we would all be safer."
ITEMS = [{"id": f"i{number}", "text": f"{TEXT} {number}"} for number in range(4)]
SETTINGS = {
    "targets": ["cost", "safety"],
    "span_question": {"options": ["explicit", "implicit"]},
    "questions": [
        {"key": "tone", "type": "choice", "options": ["calm", "angry"], "show_if": {"stance": "against"}}
    ],
}
SAID = ["eeii", "eiii", "e-ie"]
"""By person and item, the answer on the span about cost."""
ANSWERS = {"e": "explicit", "i": "implicit"}


def cost(answer, quote="cost a fortune"):
    return span(TEXT, quote, "cost") | {"answer": answer}


@pytest.fixture
def round(api):
    round = api.launch("spans", ITEMS, settings=SETTINGS)
    for said, quote in zip(SAID, ("cost a fortune", "cost a fortune", "a fortune"), strict=True):
        marked = [[cost(ANSWERS[one], quote)] if one in ANSWERS else [] for one in said]
        vote(round, [{"stance": "against", "tone": "angry", "spans": spans} for spans in marked])
    return round


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ({"stance": "none", "spans": [span(TEXT, "cost", "cost")]}, "The span answer is missing"),
        ({"stance": "none", "spans": [cost("explict")]}, "Did you mean “explicit”"),
        ({"stance": "against", "spans": []}, "“tone” needs an answer"),
    ],
)
def test_both_kinds_of_question_must_be_answered(first_screen, value, cause):
    _, person, screen = first_screen("spans", ITEMS, **SETTINGS)
    assert cause in refusal(person.answer(screen, value), 400)


def test_agreement_is_over_those_who_marked_the_passage(api, round, signed_in):
    api.result(round.act("report"))
    report = ok(api.get(f"{round.path}report/"))
    table = [[{"e": 0, "i": 1}.get(one, float("nan")) for one in said] for said in SAID]
    expected = krippendorff.alpha(table, level_of_measurement="nominal")
    assert report["measures"]["span_question_alpha"]["value"] == pytest.approx(expected)
    assert report["span_question"]["targets"]["cost"]["distribution"] == {"explicit": 5, "implicit": 6}
    assert list(report["questions"]) == ["stance", "tone"]
    page = signed_in("ada").get(f"/{round.path}report/").content.decode()
    assert "The question about each span" in page


def test_a_tied_answer_goes_to_the_curator(round, signed_in):
    assert [(one["item"], one["unsettled"]) for one in disputes(round)] == [("i1", "tie"), ("i3", None)]
    assert look(round, "i3")["proposal"]["spans"] == [cost("implicit")]
    assert json.loads(release(round).column("spans")["i1"]) == [cost(None)]

    labels = {"stance": "against"}
    bare = decide(round, "i1", "edit", labels=labels, spans=[span(TEXT, "cost", "cost")])
    assert "The span answer is missing" in refusal(bare, 400)
    browser, address = signed_in("ada"), f"/{round.path}curate/?item=i1"
    assert "Cost, against, Implicit" in browser.get(address).content.decode()
    form = {
        "action": "edit",
        "revision": 0,
        "basis": look(round, "i1")["basis"],
        "label.stance": "against",
        "label.tone": "calm",
    }
    form |= {"span": json.dumps([6, 20, "cost", "against", "implicit"])}
    form |= {"quote": "safer", "target": "safety", "stance": "favor", "answer": "explicit"}
    assert browser.post(address, form).status_code == 302
    released = release(round)
    assert [one["answer"] for one in json.loads(released.column("spans")["i1"])] == ["implicit", "explicit"]
    assert released.column("tone.label")["i1"] == "calm"
    assert parquet.read_table(io.BytesIO(released.file("main.parquet")))["spans"][0].as_py() == [
        cost("explicit")
    ]


@pytest.mark.parametrize(
    "name", ["main.judgments.csv", "main.judgments.parquet", "main.judgments.inception.zip"]
)
def test_the_answers_come_back_from_a_release(round, name, tmp_path):
    (tmp_path / name).write_bytes(release(round).file(name))
    judgments = read_judgments(tmp_path / name)
    assert (
        sorted(one.answer for spans in judgments.spans for one in spans)
        == ["explicit"] * 5 + ["implicit"] * 6
    )
    assert list(judgments.questions.values()) == [["angry"] * 12]


def test_a_release_becomes_a_round_that_asks_the_same_of_its_spans(api, round):
    desk = Desk(api)
    desk.take(release(round).file("main.judgments.csv"), items=ITEMS)
    [imported] = ok(api.get(desk.path))["rounds"]
    assert [one["key"] for one in imported["settings"]["span_question"]["options"]] == [
        "explicit",
        "implicit",
    ]
    api.result(round.act("report"))
    ours = ok(api.get(f"{round.path}report/"))["measures"]["span_question_alpha"]
    assert desk.report()["measures"]["span_question_alpha"]["value"] == pytest.approx(ours["value"])
