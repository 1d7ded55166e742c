"""A round in which people only write."""

import pytest

from tests.gold.made import decide, look, release, vote
from tests.support.clients import ok, refusal

PARAPHRASE = {"key": "paraphrase", "type": "text"}


@pytest.fixture
def round(api):
    round = api.launch("rating", 2, settings={"questions": [PARAPHRASE | {"required": False}]})
    vote(
        round,
        [{"paraphrase": "Said <b>otherwise</b>"}, {"paraphrase": " "}],
        [{"paraphrase": "Put simply"}, {}],
    )
    return round


def test_nothing_is_scored_and_every_page_says_so(api, round, signed_in):
    assert [answer["value"] for answer in round.answers()].count({}) == 2
    api.result(round.act("report"))
    assert ok(api.get(f"{round.path}report/"))["measures"] == {}
    browser = signed_in("ada")
    for address, words in (
        ("", "Curate"),
        ("report/", "not scored"),
        ("curate/", "People only write"),
        ("curate/?item=i0", "Said &lt;b&gt;otherwise"),
    ):
        page = browser.get(f"/{round.path}{address}").content.decode()
        assert words in page
        assert "Planner" not in page
    assert [one["text"] for one in look(round, "i0")["written"]] == ["Said <b>otherwise</b>", "Put simply"]


def test_a_release_holds_the_texts_only_with_free_text(round):
    ok(decide(round, "i1", "exclude", note="Nothing to rephrase"))
    bare, full = release(round), release(round, free_text=True)
    assert b"Put simply" not in bare.file("main.judgments.csv")
    assert "their texts are left out" in str(bare.record)
    assert "their texts are left out" not in str(full.record)
    assert {row["paraphrase.text"] for row in full.rows("main.judgments.csv")} == {
        "Said <b>otherwise</b>",
        "Put simply",
    }
    assert [row["item"] for row in full.rows()] == ["i0"]


@pytest.mark.parametrize("measuring", [{"repeats": 0.1}, {"closing": {"reliability": 0.8}}])
def test_what_needs_a_score_is_refused(api, measuring):
    round = {"slug": "a", "kind": "rating", "settings": {"questions": [PARAPHRASE]}} | measuring
    assert "People only write" in refusal(api.post("studies/", json={"slug": "s", "rounds": [round]}), 400)
