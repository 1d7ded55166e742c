"""One journey through every step and every kind, in Firefox and in WebKit."""

from itertools import pairwise

import pytest
from selenium.webdriver import Keys

from tests.crowd.admission.test_way_in import EVERYTHING, QUESTIONS, QUIZ, TRAINING
from tests.frontend.engines import firefox, webkit
from tests.frontend.kinds.test_rating import HATE
from tests.frontend.kinds.test_spans import SETTINGS, TEXT, span

ITEMS = [{"text": text} for text in (TEXT, "More lanes", "Fewer lanes", "Wider lanes")]
ASSERTION = (
    "Maybe bike lanes make streets safer for children, " + "and for their parents too, " * 4 + "always."
)
ROUNDS = {
    "stance": {"training": TRAINING, "quiz": {"units": QUIZ["units"][:1]}},
    "agreement": {"max_per_participant": 2, "blocks": {"size": 1, "break_seconds": 1}},
    "rating": {"settings": {"questions": HATE[1:]}},
    "bws": {},
    "spans": {"settings": SETTINGS},
    "elicit": {"settings": {"prompts": ["Bike lanes"], "count": 1}},
}


def open_chain(live):
    rounds = [
        {"slug": kind, "kind": kind, "order": "listed", "max_per_participant": 1, **more}
        for kind, more in ROUNDS.items()
    ]
    for round, following in pairwise(rounds):
        round["then"] = following["slug"]
    study = live.create(
        *rounds, items=ITEMS, **{**EVERYTHING, "questionnaire": QUESTIONS[:1], "screening": []}
    )
    return {kind: live.open(study, kind) for kind in ROUNDS}


@pytest.mark.parametrize("engine", [firefox, webkit])
def test_every_step_and_every_kind(live, tmp_path, engine):
    rounds = open_chain(live)
    with engine(tmp_path) as tab:
        tab.open(rounds["stance"].url)
        tab.click("Continue")
        tab.find("//input[@type='checkbox']").click()
        tab.click("Continue")
        for words in ("Female", "Next", "Against"):
            tab.click(words)
        tab.read("Not quite.")
        for words in ("Continue", "Start the quiz", "Favor"):
            tab.click(words)

        tab.read(TEXT)
        tab.type("a")

        for words in ("Start", "Agree", "Continue"):
            tab.click(words)
        tab.read("More lanes")
        tab.find("//button[contains(@class, 'skip')]").click()
        tab.find("//dialog//button[contains(., 'It is broken')]").click()

        for words in ("Start", "Yes", "3"):
            tab.click(words)
        tab.driver.refresh()
        tab.click("Next")

        tab.click("Start")
        best, worst = (tab.find(f"//*[@id='row-{row}']").text for row in (0, 3))
        tab.type("1r")
        tab.click("Next")

        tab.click("Start")
        tab.read("Safer").click()
        for words in ("Safety", "Against"):
            tab.click(words)
        tab.type(Keys.ARROW_UP)
        tab.type(Keys.SHIFT + Keys.ARROW_RIGHT + Keys.NULL)
        tab.click("Favor")
        for words in ("None", "Next", "Start"):
            tab.click(words)

        height = tab.find("//textarea").rect["height"]
        tab.type(ASSERTION, into="//textarea")
        tab.read("makes it hard to agree or disagree")
        assert tab.find("//textarea").rect["height"] > height
        tab.click("Next")
        assert tab.find("//input[@id='code']").get_property("value") == "DONE1"

    ids = {item["text"]: str(number) for number, item in enumerate(ITEMS, 1)}
    assert {kind: [answer["value"] for answer in round.answers()] for kind, round in rounds.items()} == {
        "stance": [{"stance": "against"}],
        "agreement": [{"agree": True}],
        "rating": [{"remove": "yes", "offensive": 3}],
        "bws": [{"best": ids[best], "worst": ids[worst]}],
        "spans": [{"stance": "none", "spans": [span(0, "Safer streets")]}],
        "elicit": [{"assertions": [{"text": ASSERTION, "pasted": False}]}],
    }
    assert len(rounds["agreement"].answers("skips")) == 1
