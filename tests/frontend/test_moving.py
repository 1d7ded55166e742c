"""Instructions, going back, skipping, resuming, previewing, and rounds that change under way."""

from playwright.sync_api import expect

from tests.frontend.annotator import (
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
from tests.support.clients import ok

INSTRUCTIONS = "Judge the **author**, not yourself.\n\n<script>document.title = 'run'</script>"


def test_instructions_come_first_and_stay_in_reach(launch, desktop, axe):
    round = launch("stance", TEXTS[:2], instructions=INSTRUCTIONS)
    requests = []
    desktop.on("request", lambda request: requests.append(request.method))
    desktop.goto(round.url)
    expect(desktop.locator(".prose strong")).to_have_text("author")
    axe(desktop)
    assert set(requests) == {"GET"}, "Someone who only looks has not joined"
    assert desktop.title() != "run"

    press(desktop, "f", "Enter")
    expect_text(desktop, TEXTS[0])
    press(desktop, "?")
    expect(desktop.get_by_role("dialog")).to_contain_text("not yourself")
    axe(desktop)
    press(desktop, "f", "Escape", "a")
    expect_status(desktop, "Saved")
    assert stored(round) == {"1": {"stance": "against"}}

    desktop.reload()
    expect_text(desktop, TEXTS[1])


def test_a_reworded_round_reaches_those_at_work(launch, live, desktop):
    round = launch("stance", TEXTS[:3], settings={"labels": ["pro", "con"]})
    visit(desktop, round.url)
    document = ok(live.get(f"studies/{round.study}/"))
    document["rounds"][0]["instructions"] = "Mind the irony."
    document["rounds"][0]["settings"]["labels"][0]["name"] = "Positive"
    ok(live.put(f"studies/{round.study}/", json=document))
    press(desktop, "p")
    expect_status(desktop, "Saved")
    assert shown_text(desktop) == TEXTS[1]

    press(desktop, "c")
    expect(desktop.get_by_text("The instructions have changed.")).to_be_visible()
    press(desktop, "Enter")
    button(desktop, "Positive").click()
    expect_finished(desktop)
    assert [answer["value"]["stance"] for answer in round.answers()] == ["pro", "con", "pro"]


def test_going_back_corrects_an_answer(launch, desktop):
    visit(desktop, (round := launch("stance", TEXTS[:3])).url)
    expect(button(desktop, "Back")).to_be_disabled()
    press(desktop, "f", "n", "Backspace", "Backspace", "Backspace")
    assert shown_text(desktop) == TEXTS[0]
    expect(desktop.get_by_role("button", pressed=True)).to_contain_text("Favor")
    press(desktop, ".")
    assert shown_text(desktop) == TEXTS[1]
    press(desktop, "Backspace", "a")
    assert shown_text(desktop) == TEXTS[2]
    expect(desktop.locator(".count")).to_have_text("2 of 3 done")
    expect_status(desktop, "Saved")
    assert stored(round) == {"1": {"stance": "against"}, "2": {"stance": "none"}}


def test_a_reopened_link_resumes_as_the_same_person(launch, desktop):
    link = (round := launch("stance", TEXTS[:3])).url + "?PROLIFIC_PID=abc"
    press(visit(desktop, link), "f", "f")
    expect_status(desktop, "Saved")
    tab = desktop.context.new_page()
    desktop.close()

    visit(tab, link)
    assert shown_text(tab) == TEXTS[2]
    button(tab, "Back").click()
    expect(tab.get_by_role("button", pressed=True)).to_contain_text("Favor")
    press(tab, "a", "n")
    expect_finished(tab)
    assert [answer["value"]["stance"] for answer in round.answers()] == ["favor", "against", "none"]
    assert len({answer["annotator"] for answer in round.answers()}) == 1


def test_skipping_needs_a_reason_and_can_be_undone(launch, desktop, axe):
    visit(desktop, (round := launch("stance", TEXTS[:3])).url)
    press(desktop, "-", "Enter")
    expect(desktop.get_by_text("Choose or write a reason.")).to_be_visible()
    axe(desktop)
    desktop.keyboard.type("1 fan? an ad")
    press(desktop, "Enter", "-", "1", "-", "2")
    expect_finished(desktop)

    press(desktop, "Backspace")
    expect(desktop.locator(".count")).to_have_text("Skipped earlier")
    press(desktop, "f")
    expect_finished(desktop)
    assert [skip["skip"] for skip in round.answers("skips")] == ["1 fan? an ad", "I don't understand it"]
    assert stored(round) == {"3": {"stance": "favor"}}


def test_a_paused_round_goes_on_by_itself(launch, desktop):
    visit(desktop, (round := launch("stance", TEXTS[:3])).url)
    round.act("pause")
    press(desktop, "f")
    expect_status(desktop, "Saved")
    assert shown_text(desktop) == TEXTS[1], "A unit on screen is never taken away"
    press(desktop, "a")
    expect_heading(desktop, "This round is not open just now")
    round.act("open")
    expect(desktop.get_by_text(TEXTS[2])).to_be_visible()
    press(desktop, "f")
    expect_finished(desktop)
    assert len(round.answers()) == 3


def test_latecomers_are_told_why_there_is_nothing_to_do(launch, desktop, phone, tolerated, axe):
    tolerated.append("status of 409")
    round = launch("stance", TEXTS[:1], judgments_per_unit=1)
    visit(desktop, round.url)
    phone.goto(round.url)
    expect_heading(phone, "Nothing to do just now")
    axe(phone)
    press(desktop, "f")
    expect_heading(phone, "Nothing is left to do")

    round.act("close")
    phone.evaluate("localStorage.clear()")
    phone.reload()
    expect_heading(phone, "This round has ended")


def test_a_step_renders_itself_between_units(launch, desktop):
    module = """export const render = ({step, done}) => {
        const element = document.createElement("h1");
        element.textContent = step.words;
        return {element, keys: () => ({Enter: done})};
    }"""
    step = {"type": "break", "module": "/step.js", "words": "Take a break"}

    def interrupt(route):
        start = route.fetch().json()
        start["work"] |= {"state": "step", "assignments": [], "step": step}
        route.fulfill(json=start)

    desktop.route("**/step.js", lambda route: route.fulfill(body=module, content_type="text/javascript"))
    desktop.route("**/join/*/work/", interrupt, times=1)
    desktop.goto(launch("stance", TEXTS[:1]).url)
    expect_heading(desktop, "Take a break")
    press(desktop, "Enter")
    expect_text(desktop, TEXTS[0])


def test_a_page_whose_scripts_do_not_load_says_what_to_do(launch, desktop, tolerated):
    tolerated.extend(["Failed to load resource", "Failed to fetch"])
    desktop.route("**/kinds/stance.js", lambda route: route.abort())
    desktop.goto(launch("stance", TEXTS[:1]).url)
    expect(desktop.get_by_role("main")).to_contain_text("If nothing happens, reload this page.")
