"""After a withdrawal nothing enrols the person again but their own click, whatever the source."""

import pytest
from playwright.sync_api import expect

from tests.crowd.admission.test_way_in import CODES, launch
from tests.frontend.annotator import ANSWER_REQUESTS, button, expect_heading, expect_status, press, visit
from tests.frontend.work.test_care import choose
from tests.support.clients import ok

WITHDRAWN = "You have withdrawn"


def people(round):
    return ok(round.researcher.get(f"studies/{round.study}/participants/"))["results"]


def withdraw(page):
    choose(page, "Withdraw from the study")
    button(page, "Erase my data").click()


@pytest.mark.parametrize("source", ["link", "prolific"])
def test_a_reload_the_back_button_and_other_tabs_store_nothing(desktop, live, tolerated, source):
    tolerated.extend(["ERR_FAILED", "401", "403"])
    round = launch(live, recruitment={"source": source, "codes": CODES})
    url = f"{round.url}?town=Kleve&PROLIFIC_PID=a17&SESSION_ID=s1"
    visit(desktop, url)
    other = visit(desktop.context.new_page(), url)
    desktop.context.route(ANSWER_REQUESTS, lambda route: route.abort())
    press(other, "f")
    withdraw(desktop)
    expect_heading(desktop, WITHDRAWN)
    desktop.context.unroute(ANSWER_REQUESTS)
    other.evaluate("dispatchEvent(new Event('online'))")
    expect_heading(other, WITHDRAWN)

    other.close()
    desktop.reload()
    expect_heading(desktop, WITHDRAWN)
    desktop.goto(f"{live.url}/sign-in/")
    desktop.go_back()
    expect_heading(desktop, WITHDRAWN)
    (later := desktop.context.new_page()).goto(url)
    expect_heading(later, WITHDRAWN)
    assert (people(round), later.evaluate("localStorage.length")) == ([], 0)

    button(later, "Take part again").click()
    expect(later.locator(".reading")).to_be_visible()
    assert len(people(round)) == 1


def test_whom_the_researchers_withdrew_is_not_enrolled_by_a_reload(desktop, live, tolerated):
    tolerated.append("403")
    visit(desktop, (round := launch(live)).url)
    desktop.goto("about:blank")
    name = people(round)[0]["participant"]
    ok(live.post(f"studies/{round.study}/participants/{name}/withdraw/", json={"confirm": name}))
    desktop.goto(round.url)
    expect_heading(desktop, WITHDRAWN)
    assert people(round) == []


def test_a_second_device_consents_works_on_and_withdraws_its_own_part(desktop, phone, live, axe, tolerated):
    tolerated.append("403")
    round = launch(
        live, items=4, recruitment={"source": "prolific", "codes": CODES}, consent={"text": "May we?"}
    )
    for page, session in ((desktop, "first"), (phone, "second")):
        page.goto(f"{round.url}?PROLIFIC_PID=a17&SESSION_ID={session}")
        if page is phone:
            expect_heading(page, "This id has been used here before")
            axe(page)
            button(page, "Take part in this browser").click()
        page.get_by_label("I have read this and agree").check()
        button(page, "Continue").click()
        expect(page.locator(".reading")).to_be_visible()
        press(page, "f")
        expect_status(page, "Saved")
    assert (len(round.answers()), len(people(round))) == (2, 1)
    withdraw(phone)
    expect_heading(phone, "What you gave in this browser is erased")
    phone.reload()
    expect_heading(phone, "What you gave in this browser is erased")
    assert len(round.answers()) == 1
