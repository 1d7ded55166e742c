"""Whatever fails to arrive is asked for again, and the page says so meanwhile."""

import pytest
from playwright.sync_api import expect

from tests.crowd.admission.test_way_in import FAVOR
from tests.crowd.admission.test_way_in import launch as launch_study
from tests.frontend.annotator import TEXTS, button, expect_finished, expect_heading, expect_text, press, visit
from tests.frontend.work.test_steps import expect_label

RETRYING = "No connection. This page keeps trying."


@pytest.fixture
def tolerated():
    return ["Failed to load resource"]


def cut(page, pattern):
    page.route(pattern, lambda route: route.abort())
    return lambda: page.unroute(pattern)


@pytest.mark.parametrize("file", ["work/main.js", "kinds/stance.js", "work.css"])
def test_a_part_of_the_page_that_is_lost_is_fetched_again(launch, phone, file):
    mend = cut(phone, f"**/{file}")
    phone.goto(launch("stance", TEXTS[:1]).url)
    expect(phone.get_by_text("It keeps trying.")).to_be_visible()
    mend()
    expect_text(phone, TEXTS[0])
    expect(phone.locator(".unit")).to_have_css("display", "flex")


@pytest.mark.parametrize("file", ["farewell.js*", "steps.css", "page.js"])
def test_the_code_comes_although_a_file_of_its_page_did_not(live, phone, file):
    visit(phone, launch_study(live, items=1, recruitment={"codes": {"completed": "DONE1"}}).url)
    mend = cut(phone, f"**/steps/{file}")
    button(phone, "Favor").tap()
    expect_heading(phone, "No connection")
    mend()
    expect(phone.get_by_label("Your completion code")).to_have_value("DONE1")
    expect(phone.locator(".code")).to_have_css("display", "flex")


def test_continue_after_a_break_waits_for_the_connection_in_plain_sight(launch, phone, axe):
    visit(phone, launch("stance", TEXTS[:2], blocks={"size": 1, "break_seconds": 1}).url)
    button(phone, "Favor").tap()
    expect_heading(phone, "Time for a break")
    phone.context.set_offline(True)
    button(phone, "Continue").tap()
    expect(phone.get_by_text(RETRYING)).to_be_visible()
    axe(phone)
    phone.context.set_offline(False)
    button(phone, "Against").tap()
    expect_finished(phone)


def test_a_quiz_answer_whose_reply_is_lost_counts_once_and_no_later_key_does(live, desktop):
    quiz = {"units": [{"texts": text, "expected": FAVOR} for text in ("Lanes are great.", "I love them.")]}
    desktop.goto(launch_study(live, {"quiz": quiz}, items=1).url)
    button(desktop, "Start the quiz").click()
    expect_label(desktop, "Quiz: 1 of 2")
    desktop.route("**/work/steps/quiz/", lambda route: (route.fetch(), route.abort()))
    press(desktop, "f")
    expect(desktop.get_by_text(RETRYING)).to_be_visible()
    expect(desktop.locator(".stage")).to_have_attribute("inert", "")
    press(desktop, "a")
    desktop.unroute_all(behavior="wait")
    expect_label(desktop, "Quiz: 2 of 2")
    press(desktop, "f")
    expect_text(desktop, "Text number 0 is about parking and safety.")
