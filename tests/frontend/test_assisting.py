"""Model annotators and active learning in Chromium, on a real server whose worker retrains by itself."""

import time

from playwright.sync_api import expect

from tests.classifiers.active.test_active_learning import launch, retrain
from tests.support.clients import ok
from tests.support.language_model import KEY, StandIn

PATIENCE_MS = 90_000


def test_a_researcher_lets_a_model_answer_and_reads_the_comparison(own_server, desktop, axe):
    with StandIn() as endpoint:
        variables = {"URL": endpoint.url, "KEY": KEY, "MODELS": "small"}
        own_server.env |= {f"STANDPOINT_LLM_{name}": value for name, value in variables.items()}
        own_server.start()
        round, page = own_server.researcher("ada").launch(items=30, judgments_per_unit=2), desktop
        for _ in range(2):
            round.join().work(
                lambda unit: {"stance": ["favor", "against"][int(unit["items"][0]["id"][1:]) % 2]}
            )
        endpoint.trouble["Text number 1 is about parking and safety."].append("I cannot say.")
        page.goto(own_server.sign_in_link())
        page.goto(f"{own_server.url}/{round.path}")
        page.get_by_role("link", name="Model annotators").click()
        page.get_by_role("button", name="Count the requests").click()
        page.get_by_text("The prompt, and the first unit").click()
        axe(page)
        assert not endpoint.requests
        page.get_by_role("button", name="Send 30 requests").click()
        expect(page.get_by_text("It agrees with people less")).to_be_visible(timeout=PATIENCE_MS)
        page.set_viewport_size({"width": 360, "height": 660})
        axe(page)
        page.get_by_role("link", name="Answers and prompt").click()
        page.get_by_role("link", name="Without an answer").click()
        expect(page.get_by_text("I cannot say.")).to_be_visible()
        axe(page)


def test_an_annotator_sees_a_suggestion_and_the_researcher_the_curve(server, live, desktop, phone, axe):
    round, decide = launch(live, 300, {"suggestions": True, "retrain_every": 40})
    person, deadline = round.join(), time.monotonic() + PATIENCE_MS / 1000
    person.work(decide, 40)
    while not ok(live.get(round.path + "active-learning/"))["latest"]:
        assert time.monotonic() < deadline, "The worker did not retrain by itself."
        time.sleep(0.2)
    person.work(decide, 70)
    retrain(round)

    phone.goto(round.url)
    suggestion = phone.get_by_text("A model suggests")
    for done in range(10):
        expect(phone.locator("#text")).to_be_visible()
        if suggestion.is_visible():
            break
        text = phone.locator("#text").inner_text()
        phone.get_by_role("button", name="Favor").click()
        expect(phone.locator("#text"), f"after {done} answers").not_to_have_text(text)
    expect(suggestion).to_be_visible()
    axe(phone)

    desktop.goto(server.sign_in_link())
    desktop.goto(f"{server.url}/{round.path}")
    desktop.get_by_role("link", name="Active learning").click()
    chart = desktop.locator("#chart-learning-curve img")
    expect(chart).not_to_have_js_property("naturalWidth", 0, timeout=PATIENCE_MS)
    axe(desktop)
    desktop.set_viewport_size({"width": 360, "height": 660})
    axe(desktop)
