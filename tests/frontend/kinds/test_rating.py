"""Ratings, a pass, and votes on a best–worst screen."""

from playwright.sync_api import expect

from tests.frontend.annotator import (
    TEXTS,
    button,
    expect_finished,
    expect_heading,
    expect_text,
    press,
    stored,
    visit,
)

HEBREW = "אני נגד מס חדש על מכוניות."
HATE = [
    {
        "key": "hateful",
        "text": "Is this hateful towards {target}?",
        "type": "choice",
        "options": ["yes", "no"],
    },
    {"key": "remove", "text": "Should it be removed?", "type": "choice", "options": ["yes", "no"]},
    {"key": "offensive", "type": "scale", "max": 6, "min_label": "Not at all", "max_label": "Very"},
]
RELATED = {"key": "related", "text": "How related are these?", "type": "scale", "min": 0, "max": 4}
RELATED |= {"min_label": "Not at all", "max_label": "Closely"}
PAIRS = [{"text": "car", "text2": "wheel"}, {"text": "tax", "text2": HEBREW}]


def test_a_form_takes_a_key_per_question(launch, desktop, axe):
    items = [{"text": TEXTS[0]}, {"text": HEBREW, "target": "$& drivers"}]
    visit(desktop, (round := launch("rating", items, settings={"questions": HATE, "target": "cyclists"})).url)
    expect(desktop.get_by_text("Is this hateful towards cyclists?")).to_be_visible()
    press(desktop, "y", "n")
    axe(desktop)
    press(desktop, "6", "Enter")
    expect(desktop.get_by_text("Is this hateful towards $& drivers?")).to_be_visible()
    expect(desktop.locator("#text")).to_have_css("direction", "rtl")
    press(desktop, "n", "n", "1", "Enter")
    expect_finished(desktop)
    assert stored(round) == {
        "1": {"hateful": "yes", "remove": "no", "offensive": 6},
        "2": {"hateful": "no", "remove": "no", "offensive": 1},
    }


def test_a_form_on_a_phone_in_german(launch, phone, axe):
    settings = {"questions": HATE[1:], "target": "Steuern"}
    visit(phone, (round := launch("rating", [HEBREW], language="de", settings=settings)).url)
    expect(phone.get_by_text("Ziel: Steuern")).to_be_visible()
    axe(phone)
    for name in ("Ja", "3", "Weiter"):
        button(phone, name).tap()
    expect_heading(phone, "Fertig, vielen Dank")
    assert stored(round) == {"1": {"remove": "yes", "offensive": 3}}


def test_one_question_about_a_pair_takes_one_key_or_one_tap(launch, desktop, phone, axe):
    round = launch("rating", PAIRS, settings={"questions": [RELATED]})
    visit(desktop, round.url)
    expect_heading(desktop, "How related are these?")
    expect(desktop.locator(".text")).to_have_text(["car", "wheel"])
    axe(desktop)
    press(desktop, "4", "0")
    expect_finished(desktop)

    visit(phone, round.url)
    place = button(phone, "3").bounding_box()
    button(phone, "3").tap()
    expect(phone.locator(".second")).to_have_css("direction", "rtl")
    assert button(phone, "3").bounding_box() == place
    axe(phone)
    button(phone, "1").tap()
    expect_finished(phone)
    assert [answer["value"]["related"] for answer in round.answers()] == [4, 0, 3, 1]


def test_a_pass_is_the_down_arrow(launch, desktop, axe):
    visit(
        desktop, (round := launch("agreement", TEXTS[:2], order="listed", settings={"allow_pass": True})).url
    )
    press(desktop, "ArrowDown")
    expect_text(desktop, TEXTS[1])
    press(desktop, "Backspace")
    expect(desktop.get_by_role("button", pressed=True)).to_contain_text("Pass")
    axe(desktop)
    press(desktop, "ArrowDown", "ArrowLeft")
    expect_finished(desktop)
    assert stored(round) == {"1": {"agree": None}, "2": {"agree": False}}


def test_best_and_worst_with_a_vote_on_each_row(launch, desktop, phone, axe):
    ids = {TEXTS[0]: "1", TEXTS[1]: "2", TEXTS[2]: "3", HEBREW: "4"}
    round = launch("bws", list(ids), settings={"ask_agreement": True})

    def shown(page):
        return [ids[text] for text in page.locator(".rows .text").all_text_contents()]

    first = shown(visit(desktop, round.url))
    press(desktop, "1", "r", "ArrowRight", "ArrowDown", "ArrowLeft", "ArrowLeft", "Enter")
    expect(desktop.get_by_text("Say for each row whether you agree.")).to_be_visible()
    axe(desktop)
    press(desktop, "ArrowRight", "Enter")
    expect_finished(desktop)

    second = shown(visit(phone, round.url))
    for row in range(4):
        button(phone, "Agree").nth(row).tap()
    button(phone, "Best").nth(1).tap()
    button(phone, "Worst").nth(2).tap()
    axe(phone)
    button(phone, "Next").tap()
    expect_finished(phone)
    assert [answer["value"] for answer in round.answers()] == [
        {
            "best": first[0],
            "worst": first[3],
            "agree": dict(zip(first, [True, True, False, False], strict=True)),
        },
        {"best": second[1], "worst": second[2], "agree": dict.fromkeys(second, True)},
    ]
