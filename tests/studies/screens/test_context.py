import json

import pytest

from classifiers.annotating.prompts import request_body
from classifiers.annotating.questions import asked_units
from studies.screens.context import context_lines
from tests.gold.made import release, vote
from tests.support.clients import refusal, some_items
from tests.support.in_process import round_of

ROWS = some_items(6, Headline="Council votes", url="https://example.org/a?b=1", date="", gold="unchosen")
SHOW = ["url", "headline", "date"]
LINES = [
    {"name": "url", "value": "https://example.org/a?b=1", "link": True},
    {"name": "headline", "value": "Council votes", "link": False},
]


@pytest.mark.parametrize("kind", ["stance", "agreement", "bws"])
def test_participants_get_the_chosen_columns_and_no_other(api, kind):
    work = api.launch(kind, ROWS, show=SHOW).join().next()
    assert all(item["context"] == LINES for screen in work["assignments"] for item in screen["items"])
    assert work["assignments"] and "unchosen" not in json.dumps(work)


def test_an_exercise_has_its_items_context(api):
    round = api.launch(
        "stance", ROWS, show=SHOW, training=[{"items": ["i0"], "expected": {"stance": "favor"}}]
    )
    assert round.join().next()["step"]["assignment"]["items"][0]["context"] == LINES


@pytest.mark.parametrize(
    "cell",
    [
        "javascript:alert(1)",
        "data:text/html,a",
        "//example.org",
        "https://bank.org@example.org",
        "see http://a.org",
    ],
)
def test_only_a_plain_web_address_is_a_link(cell):
    assert context_lines(["url"], {"id": "1", "text": ""}, {"url": cell}) == [
        {"name": "url", "value": cell, "link": False}
    ]


def test_an_unknown_column_is_refused(api):
    study = api.create({"slug": "main", "kind": "stance", "show": ["dates"]}, items=ROWS)
    response = api.post(f"studies/{study}/rounds/main/open/")
    assert "the column “dates”, which no item has. Did you mean “date”?" in refusal(response, 400)
    assert response.json()["error"]["faults"][0]["field"] == "rounds[0].show"


def test_curators_models_and_releases_know_what_was_shown(api, signed_in, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    round = api.launch("stance", ROWS, show=SHOW)
    vote(round, ["favor"] * 6, ["favor"] * 6)
    page = signed_in("ada").get(f"/{round.path}curate/?item=i0").text
    assert "Council votes" in page and "unchosen" not in page
    stored = round_of(round)
    (asked,) = asked_units(stored, [stored.units.first().pk])
    (item,) = json.loads(request_body(stored, "small", asked)["messages"][1]["content"])["items"]
    assert item["context"] == {line["name"]: line["value"] for line in LINES}
    assert "**Shown with each text:** url, headline, date" in release(round).file("README.md").decode()
