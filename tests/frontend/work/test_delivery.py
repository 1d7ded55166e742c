"""No answer is lost, doubled or given to the wrong unit, whatever the network and the fingers do."""

import pytest
from playwright.sync_api import expect

from tests.frontend.annotator import (
    ANSWER_REQUESTS,
    TEXTS,
    button,
    expect_finished,
    expect_heading,
    expect_status,
    expect_text,
    press,
    shown_text,
    stored,
    visit,
)


@pytest.fixture
def tolerated():
    return ["Failed to load resource"]


def stances(round):
    return {item: value["stance"] for item, value in stored(round).items()}


def test_quick_keys_on_a_slow_link_each_go_to_the_unit_on_screen(launch, desktop):
    visit(desktop, (round := launch("stance", TEXTS)).url)
    stalled = []
    desktop.route(ANSWER_REQUESTS, lambda route: stalled.append(route), times=1)
    for number, key in enumerate("fan"):
        assert shown_text(desktop) == TEXTS[number]
        press(desktop, key)
    expect_status(desktop, "3 waiting")
    expect(desktop.locator(".count")).to_have_text("3 of 12 done")
    assert round.answers() == []

    stalled[0].continue_()
    expect_status(desktop, "Saved")
    assert shown_text(desktop) == TEXTS[3]
    assert stances(round) == {"1": "favor", "2": "against", "3": "none"}


def test_a_held_key_or_a_double_click_gives_one_answer(launch, desktop):
    visit(desktop, (round := launch("stance", TEXTS)).url)
    for _ in range(4):
        desktop.keyboard.down("f")
    desktop.keyboard.up("f")
    press(desktop, "Control+a")
    button(desktop, "None").dblclick()
    expect_status(desktop, "Saved")
    assert stances(round) == {"1": "favor", "2": "none"}


def test_keys_work_on_a_keyboard_without_latin_letters(launch, desktop):
    visit(desktop, (round := launch("stance", TEXTS[:1])).url)
    desktop.locator("body").dispatch_event("keydown", {"key": "כ", "code": "KeyF"})
    expect_finished(desktop)
    assert stances(round) == {"1": "favor"}


def test_answers_given_offline_are_delivered_before_the_end_is_shown(launch, desktop, axe):
    visit(desktop, (round := launch("stance", TEXTS[:2])).url)
    desktop.context.set_offline(True)
    press(desktop, "f", "Backspace", "a", "n")
    expect_heading(desktop, "No connection")
    expect_status(desktop, "3 waiting")
    axe(desktop)
    assert round.answers() == []

    desktop.context.set_offline(False)
    expect_finished(desktop)
    assert stances(round) == {"1": "against", "2": "none"}


def test_the_outbox_survives_closing_the_tab_and_the_round(launch, desktop):
    visit(desktop, (round := launch("stance", TEXTS)).url)
    desktop.route(ANSWER_REQUESTS, lambda route: route.abort())
    press(desktop, "f", "a")
    expect_status(desktop, "2 waiting")
    context = desktop.context
    with desktop.expect_event("dialog") as warning:
        desktop.close(run_before_unload=True)
    with desktop.expect_event("close"):
        warning.value.accept()

    round.act("close")
    tab = context.new_page()
    tab.goto(round.url)
    expect_heading(tab, "This round has ended")
    assert stances(round) == {"1": "favor", "2": "against"}


def test_lost_replies_and_pages_from_a_proxy_are_retried(launch, desktop):
    visit(desktop, (round := launch("stance", TEXTS[:1])).url)
    faults = [
        lambda route: route.fulfill(status=200, content_type="text/html", body="Welcome to the hotspot"),
        lambda route: route.fulfill(status=401, content_type="text/html", body="Your sign-in has expired"),
        lambda route: (route.fetch(), route.abort()),
    ]
    desktop.route(ANSWER_REQUESTS, lambda route: faults.pop(0)(route), times=len(faults))
    press(desktop, "f")
    expect_finished(desktop)
    assert faults == []
    assert [answer["value"] for answer in round.answers()] == [{"stance": "favor"}]


def test_an_answer_survives_an_idle_page(launch, desktop, phone):
    round = launch("stance", TEXTS[:1], judgments_per_unit=1, lease_seconds=1)
    visit(desktop, round.url)
    # The phone is given the only place once the first lease has run out.
    visit(phone, round.url)
    desktop.context.clear_cookies()
    press(desktop, "f")
    expect_status(desktop, "Saved")
    assert stances(round) == {"1": "favor"}


def test_a_refused_answer_shows_its_cause_and_can_be_redone(launch, desktop, axe):
    visit(desktop, (round := launch("stance", TEXTS[:2])).url)

    def garble(route):
        route.continue_(post_data={**route.request.post_data_json, "value": {"stance": "maybe"}})

    desktop.route(ANSWER_REQUESTS, garble, times=1)
    press(desktop, "f", "a")
    expect_heading(desktop, "Some answers are not saved")
    desktop.reload()
    expect_heading(desktop, "Some answers are not saved")
    expect_status(desktop, "1 not saved")
    expect(desktop.get_by_role("alert")).to_contain_text("Unknown stance label “maybe”")
    axe(desktop)

    button(desktop, "Answer again").click()
    expect_text(desktop, TEXTS[0])
    press(desktop, "n")
    expect_finished(desktop)
    assert stances(round) == {"1": "none", "2": "against"}


def test_a_correction_that_comes_too_late_can_be_discarded(launch, desktop):
    visit(desktop, (round := launch("stance", TEXTS[:1])).url)
    press(desktop, "f")
    expect_finished(desktop)
    round.act("close")
    press(desktop, "Backspace", "a")
    expect(desktop.get_by_role("alert")).to_contain_text("The round is closed")

    button(desktop, "Discard").click()
    expect_heading(desktop, "This round has ended")
    button(desktop, "Back").click()
    expect(desktop.get_by_role("button", pressed=True)).to_contain_text("Favor")
    assert stances(round) == {"1": "favor"}


def test_two_tabs_share_one_outbox(launch, desktop):
    visit(desktop, (round := launch("stance", TEXTS[:3])).url)
    other = visit(desktop.context.new_page(), round.url)
    desktop.route(ANSWER_REQUESTS, lambda route: route.abort())
    press(desktop, "f")
    expect_text(other, TEXTS[1])
    press(other, "a")
    expect_text(desktop, TEXTS[2])
    press(desktop, "n")

    expect_finished(other)
    expect_finished(desktop)
    assert stances(round) == {"1": "favor", "2": "against", "3": "none"}
    assert len({answer["annotator"] for answer in round.answers()}) == 1


def test_answers_of_a_forgotten_participant_are_not_given_to_the_next(launch, desktop):
    visit(desktop, (round := launch("stance", TEXTS[:2])).url)
    desktop.route(ANSWER_REQUESTS, lambda route: route.abort())
    press(desktop, "f")
    desktop.evaluate(
        """() => {
            const token = JSON.parse(localStorage[Object.keys(localStorage).find(key => key.endsWith(":token"))]);
            for (const key of Object.keys(localStorage)) localStorage[key] = localStorage[key].replace(token, "gone");
        }"""
    )
    context = desktop.context
    desktop.close()

    tab = visit(context.new_page(), round.url)
    expect(tab.get_by_role("alert")).to_contain_text("This answer was not saved")
    expect(button(tab, "Answer again")).to_have_count(0)
    assert shown_text(tab) == TEXTS[0]
    assert round.answers() == []


@pytest.mark.parametrize(
    "obstacle",
    [
        "Object.defineProperty(window, 'localStorage', {get() { throw new DOMException('', 'SecurityError') }})",
        "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') }",
    ],
    ids=["blocked", "full"],
)
def test_work_goes_on_without_storage(launch, desktop, obstacle):
    desktop.add_init_script(obstacle)
    visit(desktop, (round := launch("stance", TEXTS[:2])).url)
    press(desktop, "f", "a")
    expect_finished(desktop)
    assert stances(round) == {"1": "favor", "2": "against"}
