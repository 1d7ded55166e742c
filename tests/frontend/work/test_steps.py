"""From the link through every step to the code."""

from playwright.sync_api import expect

from tests.crowd.admission.test_way_in import EVERYTHING, QUESTIONS, QUIZ, TRAINING, launch
from tests.frontend.annotator import button, expect_heading, expect_text, press, settle
from tests.support.clients import ok

ROUND = {
    "instructions": "Say whether the author is for or against the lanes.",
    "settings": {"target": "Bike lanes"},
    "training": TRAINING,
    "quiz": QUIZ,
    "blocks": {"size": 2, "break_seconds": 1},
}
PROLIFIC = {**EVERYTHING, "recruitment": {**EVERYTHING["recruitment"], "source": "prolific"}}
LINK = "?PROLIFIC_PID=5f3a&STUDY_ID=64b1&SESSION_ID=9c7e"


def expect_label(page, words):
    expect(page.locator(".exercise > .eyebrow")).to_have_text(words)


def tap(page, name):
    button(page, name).wait_for()
    settle(page)
    button(page, name).tap()


def test_every_step_on_a_phone(live, phone, new_page, axe):
    round, page, replies = launch(live, ROUND, **PROLIFIC), phone, []
    page.on("response", lambda response: replies.append(response))
    page.goto(round.url + LINK)

    expect_heading(page, "Content warning")
    axe(page)
    tap(page, "Continue")

    expect_heading(page, "Your consent")
    tap(page, "Continue")
    expect(page.get_by_text("To take part, tick the box.")).to_be_visible()
    axe(page)
    page.get_by_role("checkbox").tap()
    tap(page, "Continue")

    expect_heading(page, "About you")
    tap(page, "Prefer not to say")
    page.get_by_label("Age").fill("34")
    tap(page, "4")
    axe(page)
    tap(page, "Next")

    expect(page.get_by_text(ROUND["instructions"])).to_be_visible()
    tap(page, "Start")
    expect_label(page, "Practice 1 of 1")
    tap(page, "Against")
    expect(page.locator(".verdict")).to_contain_text("Not quite.")
    page.reload()
    expect(page.locator(".verdict")).to_contain_text("It asks for more.")
    expect(button(page, "Favor")).to_have_attribute("aria-pressed", "true")
    axe(page)
    tap(page, "Continue")

    for heading, label in (("A short quiz", "Against"), ("Please try again", "Favor")):
        expect_heading(page, heading)
        button(page, "Start the quiz").click()
        for number in (1, 2):
            expect_label(page, f"Quiz: {number} of 2")
            button(page, label).click()

    for number in (1, 2):
        expect_text(page, f"Text number {number} is about parking and safety.")
        button(page, "Favor").click()
    expect_heading(page, "Time for a break")
    axe(page)
    button(page, "Continue").click()
    expect_text(page, "Text number 3 is about parking and safety.")
    # Bodies from before the reload are gone. The API's tests read all of them.
    assert not any("DONE1" in reply.text() for reply in replies[-8:] if "/api/" in reply.url)
    assert "DONE1" not in page.content()
    button(page, "Favor").click()

    expect(page.get_by_label("Your completion code")).to_have_value("DONE1")
    expect(page.get_by_text("It was about parking.")).to_be_visible()
    expect(page.get_by_role("link", name="Return to Prolific")).to_have_attribute(
        "href", "https://app.prolific.com/submissions/complete?cc=DONE1"
    )
    axe(page)
    assert len(round.answers()) == 3

    elsewhere = new_page()
    elsewhere.goto(round.url + LINK)
    expect(elsewhere.get_by_label("Your completion code")).to_have_value("DONE1")


def test_declining_by_keyboard_in_german(live, desktop, axe, tolerated):
    desktop.goto(launch(live, {"language": "de"}, **EVERYTHING).url)
    expect_heading(desktop, "Hinweis zum Inhalt")
    tolerated.append("work/steps/")
    desktop.route("**/work/steps/**", lambda route: route.abort())
    press(desktop, "Enter")
    expect(desktop.get_by_text("Keine Verbindung. Die Seite versucht es weiter.")).to_be_visible()
    desktop.unroute("**/work/steps/**")
    expect_heading(desktop, "Ihre Einwilligung")
    press(desktop, "Enter", "Tab", "Enter")
    expect(desktop.get_by_text("Damit endet die Studie")).to_be_visible()
    axe(desktop)
    press(desktop, "Tab", "Enter")
    expect_heading(desktop, "Sie haben die Studie verlassen")
    expect(desktop.get_by_label("Ihr Abschlusscode")).to_have_value("NOPE2")
    axe(desktop)


def test_the_preview_shows_the_steps_and_sends_nothing(server, live, desktop):
    round = {"slug": "main", "kind": "stance", **ROUND, "quiz": {"units": QUIZ["units"][:1]}}
    study = live.create(round, items=1, **{**EVERYTHING, "questionnaire": QUESTIONS[:1], "screening": []})
    desktop.goto(server.sign_in_link())
    desktop.wait_for_load_state("networkidle")
    requests = []
    desktop.on("request", lambda request: requests.append(request))
    desktop.goto(f"{server.url}/studies/{study}/rounds/main/preview/")
    expect_heading(desktop, "Content warning")
    press(desktop, "Enter")
    expect_heading(desktop, "Your consent")
    press(desktop, "Tab", "Space", "Enter")
    expect_heading(desktop, "About you")
    press(desktop, "f", "Enter")
    expect(desktop.get_by_text(ROUND["instructions"])).to_be_visible()
    press(desktop, "Enter")
    expect_label(desktop, "Practice 1 of 1")
    press(desktop, "f")
    expect(desktop.locator(".verdict")).to_contain_text("That's right.")
    press(desktop, "Enter")
    expect_heading(desktop, "A short quiz")
    press(desktop, "Enter")
    expect_label(desktop, "Quiz: 1 of 1")
    press(desktop, "f")
    expect_text(desktop, "Text number 0 is about parking and safety.")
    press(desktop, "f")
    expect(desktop.get_by_label("Your completion code")).to_have_value("PREVIEW")
    assert [request.url for request in requests if "/api/" in request.url] == []
    assert ok(live.get(f"studies/{study}/rounds/main/"))["state"] == "draft"


def test_a_bare_round_loads_nothing_of_the_steps(live, desktop):
    requests = []
    desktop.on("request", lambda request: requests.append(request.url))
    desktop.goto(live.launch(items=1).url)
    expect(desktop.locator(".unit")).to_be_visible()
    press(desktop, "f")
    expect_heading(desktop, "All done, thank you")
    assert [url for url in requests if "/steps/" in url] == []


def test_the_next_round_is_announced(live, phone, axe):
    study = live.create({"slug": "a", "kind": "stance", "then": "b"}, {"slug": "b", "kind": "agreement"})
    live.result(live.upload(study, [{"text": "More lanes, please."}]))
    phone.goto(live.open(study, "a").url)
    button(phone, "Favor").tap()
    expect(phone.get_by_text("That part is done.")).to_be_visible()
    axe(phone)
    button(phone, "Start").tap()
    button(phone, "Disagree").tap()
    expect_heading(phone, "All done, thank you")
