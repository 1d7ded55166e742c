"""Blurring, pausing, reporting, withdrawing and sharing a computer; and what the researcher then sees."""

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
    stored,
    visit,
)
from tests.support.clients import ok

STORED = "JSON.stringify([{...localStorage}, {...sessionStorage}])"


def choose(page, entry, menu="Menu"):
    button(page, menu).click()
    page.get_by_role("dialog").get_by_role("button", name=entry).click()


def expect_blur(page, blurred):
    expect(page.locator(".reading > div")).to_have_css("filter", "blur(9.6px)" if blurred else "none")


def test_a_text_that_starts_blurred_cannot_be_answered_unseen(phone, launch, axe):
    round = launch("stance", TEXTS[:3], care={"start_blurred": True})
    page = visit(phone, round.url)
    expect_blur(page, True)
    press(page, "a")
    axe(page)
    button(page, "Show the text").tap()
    expect_blur(page, False)
    button(page, "Blur").tap()
    expect_blur(page, True)
    press(page, "f")
    expect(button(page, "Show the text")).to_be_visible()
    button(page, "Menu").tap()
    axe(page)
    page.get_by_label("Blur each new text").uncheck()
    press(page, "Escape", ",", "n")
    expect_text(page, TEXTS[2])
    expect_blur(page, False)
    expect_status(page, "Saved")
    assert stored(round) == {"1": {"stance": "favor"}, "2": {"stance": "none"}}


def test_a_pause_hides_the_text_and_stops_the_clock(desktop, launch, axe):
    round = launch("stance", TEXTS[:1])
    desktop.clock.install()
    page = visit(desktop, round.url)
    page.clock.fast_forward(5000)
    press(page, "=")
    expect_heading(page, "Paused")
    assert TEXTS[0] not in page.locator("body").inner_text()
    press(page, "a", "-", "Backspace")
    axe(page)
    page.clock.fast_forward(600_000)
    press(page, "Enter", "f")
    expect_finished(page)
    [answer] = round.answers()
    assert answer["value"] == {"stance": "favor"} and 5000 <= answer["milliseconds"] < 600_000


def test_a_pause_renews_the_lease_for_half_an_hour(desktop, launch):
    desktop.clock.install()
    page = visit(desktop, launch("stance", TEXTS[:1], lease_seconds=600).url)
    for act in (lambda: press(page, "="), lambda: page.clock.fast_forward(201_000)):
        with page.expect_response("**/work/next/") as renewal:
            act()
        renewal.value.finished()
    expect_heading(page, "Paused")
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.clock.fast_forward(1_800_000)
    press(page, "Enter", "f")
    expect_finished(page)
    assert sum(url.endswith("work/next/") for url in asked) == 1


def test_a_report_outlasts_a_lost_connection_and_reaches_the_researcher(
    desktop, new_page, launch, live, server, axe, tolerated
):
    tolerated.append("ERR_INTERNET_DISCONNECTED")
    checks = {"share": 1, "units": [{"texts": "Choose against.", "expected": {"stance": "against"}}]}
    round = launch("stance", TEXTS[:2], order="listed", checks=checks, language="de")
    page = visit(desktop, round.url)
    choose(page, "Diesen Text melden", "Menü")
    button(page, "Senden").click()
    expect(page.get_by_role("dialog")).to_contain_text("Schreiben Sie zuerst")
    page.get_by_label("Was stimmt damit nicht?").press_sequentially("Ein Name - falsch!")
    page.get_by_label("Außerdem überspringen").check()
    page.context.set_offline(True)
    button(page, "Senden").click()
    expect(page.get_by_role("dialog")).to_contain_text("Keine Verbindung")
    axe(page)
    page.context.set_offline(False)
    button(page, "Senden").click()
    button(page, "Fortfahren").click()
    press(page, "f", "f")
    expect_heading(page, "Fertig, vielen Dank")
    choose(page, "Den Forschenden schreiben", "Menü")
    page.get_by_label("Ihr Kommentar").fill("Gern wieder")
    button(page, "Senden").click()
    expect(page.get_by_role("dialog")).to_contain_text("Vielen Dank")
    notes = ok(live.get(f"studies/{round.study}/notes/"))["results"]
    assert [(note["text"], len(note["items"])) for note in notes] == [
        ("Gern wieder", 0),
        ("Ein Name - falsch!", 1),
    ]
    assert [skip["skip"] for skip in round.answers("skips")] == ["Reported"]

    desk = new_page(viewport={"width": 360, "height": 660})
    desk.goto(server.sign_in_link())
    desk.goto(f"{server.url}/studies/{round.study}/")
    for link in ("Open reports on items", "Withdrawals", "People", notes[0]["participant"]):
        desk.get_by_role("link", name=link).click()
        expect(desk.get_by_role("navigation", name="Participants")).to_be_visible()
        axe(desk)


def test_withdrawing_erases_the_server_and_the_browser(desktop, launch, live, axe, tolerated):
    tolerated.append("ERR_FAILED")
    round = launch("stance", TEXTS[:4], instructions="Read with care.")
    desktop.goto(round.url)
    button(desktop, "Start").click()
    expect_text(desktop, TEXTS[0])
    press(desktop, "f")
    expect_status(desktop, "Saved")
    desktop.route(ANSWER_REQUESTS, lambda route: route.abort())
    press(desktop, "a")
    choose(desktop, "Withdraw from the study")
    press(desktop, "Enter")
    axe(desktop)
    button(desktop, "Erase my data").click()
    expect_heading(desktop, "You have withdrawn")
    expect(desktop.get_by_role("dialog")).to_be_hidden()
    axe(desktop)
    assert (desktop.evaluate(STORED), round.answers()) == ("[{},{}]", [])
    assert ok(live.get(f"studies/{round.study}/withdrawals/"))["count"] == 1
    assert ok(live.get(f"studies/{round.study}/participants/"))["count"] == 0


def test_a_shared_computer_starts_afresh_and_loses_no_answer(desktop, launch, axe, tolerated):
    tolerated.append("ERR_FAILED")
    round = launch("stance", TEXTS[:2], instructions="Read with care.", care={"shared_computer": True})

    def begin(page):
        button(page, "Start").click()
        expect_text(page, TEXTS[0])

    desktop.goto(round.url)
    begin(desktop)
    press(desktop, "f")
    expect_status(desktop, "Saved")
    desktop.reload()
    expect_text(desktop, TEXTS[1])
    press(desktop, "f")
    expect_finished(desktop)
    axe(desktop)
    button(desktop, "Start for the next person").click()

    begin(desktop)
    expect(button(desktop, "Back")).to_be_disabled()
    desktop.route(ANSWER_REQUESTS, lambda route: route.abort())
    press(desktop, "a")
    choose(desktop, "Start for the next person")
    button(desktop, "Start for the next person").click()
    expect_heading(desktop, "No connection")
    third = desktop.context.new_page()
    desktop.close()

    third.goto(round.url)
    begin(third)
    press(third, "n", "n")
    expect_finished(third)
    said = {}
    for answer in round.answers():
        said.setdefault(answer["annotator"], []).append(answer["value"]["stance"])
    assert list(said.values()) == [["favor", "favor"], ["against"], ["none", "none"]]
