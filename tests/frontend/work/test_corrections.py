"""A slip on the last screen can be put right from the closing screen."""

from playwright.sync_api import expect

from tests.crowd.quality.test_fair_checks import ATTENTION, launch
from tests.frontend.annotator import button, expect_heading, expect_text
from tests.frontend.work.test_steps import tap


def test_going_back_from_an_exclusion_and_correcting_the_check_earns_the_paying_code(live, phone):
    round = launch(live, 1, ATTENTION[:1], quality={"max_attention_failed": 0})
    phone.goto(round.url)
    expect_text(phone, "Text number 0 is about parking and safety.")
    tap(phone, "Agree")
    expect_text(phone, "Attention 0: agree.")
    tap(phone, "Disagree")
    expect_heading(phone, "The study ends here")
    button(phone, "Back").tap()
    expect_text(phone, "Attention 0: agree.")
    tap(phone, "Agree")
    expect(phone.locator("#code")).to_have_value("PAID")


def test_a_paid_worker_who_meets_a_pause_is_asked_to_stay_for_the_code(live, phone):
    paid = {"codes": {"completed": "DONE1"}}
    round = live.open(live.create({"slug": "main", "kind": "stance"}, items=9, recruitment=paid), "main")
    phone.goto(round.url)
    expect(button(phone, "Favor")).to_be_visible()
    round.act("pause")
    phone.reload()
    expect_heading(phone, "This round is not open just now")
    expect(
        phone.get_by_text("Please keep this page open. It goes on by itself within a minute.")
    ).to_be_visible()
