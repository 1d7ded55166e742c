"""What a person has changed, or half done, is never dropped without their say."""

import pytest
from playwright.sync_api import expect

from tests.crowd.admission.test_way_in import QUESTIONS
from tests.frontend.annotator import (
    TEXTS,
    button,
    expect_finished,
    expect_heading,
    expect_status,
    expect_text,
    press,
    visit,
)
from tests.frontend.kinds.test_rating import HATE
from tests.frontend.kinds.test_spans import EXTEND, RIGHT, SETTINGS, span
from tests.frontend.work.test_care import STORED, choose
from tests.frontend.work.test_steps import expect_label

FORM = {"questions": HATE[1:]}
# Settings, the keys that answer, the keys that then change the answer, and what the change is.
KINDS = {
    "bws": (
        {},
        ["1", "w"],
        ["3"],
        lambda old, new: old["best"] != new["best"] and old["worst"] == new["worst"],
    ),
    "spans": (SETTINGS, ["n"], [RIGHT, "1", "f"], lambda old, new: new["spans"] == [span(0, "Comment")]),
    "rating": (FORM, ["y", "2"], ["n"], lambda old, new: new == {**old, "remove": "no"}),
    "elicit": (
        {"prompts": ["Bikes", "Cars", "Trams"], "count": 1, "min_length": 2},
        ["a", "b"],
        ["End", "c"],
        lambda old, new: new["assertions"][0]["text"] == "abc",
    ),
}


def values(round):
    return [answer["value"] for answer in round.answers()]


def expect_marked(page, *names):
    expect(page.get_by_role("main").get_by_role("button", pressed=True)).to_contain_text(list(names))


def reload(page):
    page.once("dialog", lambda warning: warning.accept())
    page.reload()
    expect(page.locator(".unit")).to_be_visible()


def drafts(page):
    return page.evaluate("Object.keys(localStorage).filter(key => key.includes(':draft:'))")


@pytest.mark.parametrize("kind", KINDS)
def test_a_change_outlasts_a_pause_and_a_reload_and_the_forward_arrow_saves_it(launch, desktop, kind):
    settings, answer, change, changed = KINDS[kind]
    visit(desktop, (round := launch(kind, [] if kind == "elicit" else TEXTS, settings=settings)).url)
    press(desktop, *answer)
    reload(desktop)
    press(desktop, "Enter")
    expect_status(desktop, "Saved")
    [old] = values(round)

    button(desktop, "Back").click()
    press(desktop, *change)
    expect_status(desktop, "Change not saved")
    choose(desktop, "Pause")
    press(desktop, ".", "Enter")
    expect_status(desktop, "Change not saved")
    reload(desktop)
    expect_status(desktop, "Change not saved")
    button(desktop, "Forward").click()
    expect_status(desktop, "Saved")
    [new] = values(round)
    assert changed(old, new)
    assert drafts(desktop) == []


def test_the_keys_save_a_change_or_ask_about_one_that_is_not_whole(launch, desktop, axe):
    visit(desktop, (round := launch("bws", TEXTS)).url)
    press(desktop, "1", "w", "Enter", "1", "w", "Enter", "Backspace")
    ids = [str(TEXTS.index(text) + 1) for text in desktop.locator(".rows .text").all_text_contents()]
    press(desktop, "3")
    expect_status(desktop, "Change not saved")
    press(desktop, "1")
    expect_status(desktop, "Saved")
    press(desktop, "4", "Backspace")
    expect(button(desktop, "Back")).to_be_disabled()
    expect_status(desktop, "Saved")
    before = values(round)
    assert before[1] == {"best": ids[3], "worst": ids[1]}

    # The worst row becomes the best, which leaves none as the worst.
    press(desktop, "2", ".")
    expect(desktop.get_by_role("dialog")).to_contain_text("You have begun to change this answer.")
    axe(desktop)
    press(desktop, "Enter")
    expect_marked(desktop, "Best")
    press(desktop, ".")
    button(desktop, "Keep the earlier answer").click()
    expect_status(desktop, "Saved")
    press(desktop, "Backspace")
    expect_marked(desktop, "Best", "Worst")
    assert values(round) == before

    press(desktop, "3", "-", "1")
    expect_status(desktop, "Saved")
    assert (values(round), drafts(desktop)) == (before[1:], [])


def test_a_kind_that_keeps_no_draft_is_not_left_unasked(launch, desktop):
    module = """export function render({ value, submit }) {
        let stance = value?.stance;
        const element = Object.assign(document.createElement("h1"), { className: "unit", textContent: "Own" });
        const keys = { f: () => (stance = "favor"), a: () => (stance = "against"), Enter: () => submit({ stance }) };
        return { element, keys: () => keys };
    }"""
    desktop.route(
        "**/kinds/stance.js", lambda route: route.fulfill(body=module, content_type="text/javascript")
    )
    visit(desktop, (round := launch("stance", TEXTS[:2])).url)
    press(desktop, "f", "Enter", "Backspace", "a", "=", "Enter", ".")
    button(desktop, "Finish the change").click()
    press(desktop, "Enter")
    expect_status(desktop, "Saved")
    assert values(round) == [{"stance": "against"}]


def test_a_half_marked_span_and_its_time_outlast_leaving_the_page(launch, desktop):
    desktop.clock.install()
    visit(desktop, (round := launch("spans", TEXTS[:1], settings=SETTINGS)).url)
    desktop.clock.fast_forward(60_000)
    press(desktop, RIGHT, "1", "f", "i", RIGHT, EXTEND, "2")
    desktop.goto("about:blank")
    desktop.go_back()
    expect(desktop.locator(".selected")).to_have_text(["number", "", "1"])
    press(desktop, "a", "n", "Enter")
    expect_finished(desktop)
    [answer] = round.answers()
    marked = [span(0, "Comment"), span(8, "number 1", "parking", "against")]
    assert answer["value"] == {"stance": "none", "spans": marked, "flags": ["irony"]}
    assert answer["milliseconds"] >= 60_000


def test_the_questionnaire_and_an_exercise_outlast_a_reload_and_a_paused_round(live, phone, tolerated):
    tolerated.append("status of 409")
    training = [{"texts": "Go away.", "expected": {"remove": "yes"}}]
    round = {"slug": "main", "kind": "rating", "settings": FORM, "training": training}
    round = live.open(live.create(round, items=1, questionnaire=QUESTIONS), "main")
    phone.goto(round.url)
    button(phone, "Female").tap()
    phone.get_by_label("Age").fill("34")
    phone.reload()
    expect(phone.get_by_label("Age")).to_have_value("34")
    round.act("pause")
    for name in ("4", "Next"):
        button(phone, name).tap()
    expect_heading(phone, "This round is not open just now")
    round.act("open")
    button(phone, "Next").tap()
    expect_label(phone, "Practice 1 of 1")
    assert "female" not in phone.evaluate(STORED)

    button(phone, "Yes").tap()
    reload(phone)
    expect_marked(phone, "Yes")


def test_drafts_are_wiped_on_withdrawal_and_when_the_round_ends(launch, desktop, phone):
    round = launch("rating", TEXTS[:2], settings=FORM)
    for page in (desktop, phone):
        press(visit(page, round.url), "y")
    choose(desktop, "Write to the researchers")
    desktop.get_by_label("Your comment").fill("Too long")
    reload(desktop)
    choose(desktop, "Write to the researchers")
    expect(desktop.get_by_label("Your comment")).to_have_value("Too long")
    press(desktop, "Escape")
    choose(desktop, "Withdraw from the study")
    button(desktop, "Erase my data").click()
    expect_heading(desktop, "You have withdrawn")
    assert desktop.evaluate(STORED) == "[{},{}]"

    assert drafts(phone)
    round.act("close")
    phone.reload()
    expect_heading(phone, "This round has ended")
    assert drafts(phone) == []


def test_a_reload_anywhere_in_a_chain_stays_where_it_was(live, desktop):
    shared = {"order": "listed", "max_per_participant": 2}
    study = live.create(
        {"slug": "a", "kind": "stance", "instructions": "Read well.", "then": "b", **shared},
        {"slug": "b", "kind": "agreement", **shared},
        items=[{"text": text} for text in TEXTS[:4]],
    )
    first, second = live.open(study, "a"), live.open(study, "b")
    desktop.goto(first.url)
    for name in ("Start", "Favor", "Favor"):
        button(desktop, name).click()
    expect(desktop.get_by_text("That part is done.")).to_be_visible()
    desktop.reload()
    expect(desktop.get_by_text("That part is done.")).to_be_visible()
    press(desktop, "Enter", "ArrowRight")
    expect_status(desktop, "Saved")

    reload(desktop)
    expect_text(desktop, TEXTS[1])
    button(desktop, "Back").click()
    expect_marked(desktop, "Agree")
    press(desktop, "ArrowLeft", "ArrowRight")
    expect_finished(desktop)
    desktop.reload()
    button(desktop, "Back").click()
    expect_marked(desktop, "Agree")
    assert (len(first.answers()), values(second)) == (2, [{"agree": False}, {"agree": True}])
