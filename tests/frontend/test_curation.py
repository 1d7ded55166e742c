"""A curator at the keyboard, and the release that follows."""

import csv
import json

from playwright.sync_api import expect

from tests.gold.made import decide, span, vote
from tests.support.clients import ok
from tests.support.waiting import until

F, A, N = "favor", "against", "none"
TEXTS = [
    "🙂 The new lane took our parking, and the shops on the high street will not survive it.",
    "My kids finally ride to school safely. Who needs parking anyway?",
    "Great, another bike lane. Just what this town needed.",
    "Buy cheap watches now",
]


def said(stance, *spans):
    return {"stance": stance, "spans": list(spans)}


def test_a_curator_settles_disputes_by_keyboard_and_releases(server, live, launch, desktop, tolerated, axe):
    round = launch("spans", TEXTS, settings={"target": "Bike lanes", "targets": ["parking", "safety"]})
    parking, safety = span(TEXTS[0], "took our parking"), span(TEXTS[1], "ride to school safely", "safety", F)
    vote(
        round,
        [said(A, parking), said(F, safety), said(F), said(N)],
        [said(N, span(TEXTS[0], "parking")), said(F, safety), said(A), said(N)],
        [said(F, parking, span(TEXTS[0], "survive", "safety")), said(A), said(N), said(F)],
    )
    page = desktop
    page.goto(server.sign_in_link())
    page.goto(f"{live.url}/{round.path}curate/")

    def on(item):
        expect(page.locator("#case")).to_contain_text(f"Item {item} ")
        page.wait_for_load_state()

    on(3)
    page.keyboard.press("Enter")  # A tie has no proposal.
    page.keyboard.press("2")
    on(1)
    expect(page.locator(".versions mark").first).to_have_text("took our parking")
    page.keyboard.press("e")
    axe(page)
    page.keyboard.press("ArrowDown")
    page.locator("#text").evaluate("p => getSelection().setBaseAndExtent(p.firstChild, 7, p.firstChild, 15)")
    expect(page.get_by_label("Add a span")).to_have_value("new lane")
    page.get_by_label("Note on the edit").press("Enter")
    on(2)

    tolerated.append("409")
    ok(decide(round, "2", "exclude", note="Decided elsewhere"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("ada has decided this item")
    page.wait_for_load_state()
    page.set_viewport_size({"width": 360, "height": 660})
    axe(page)
    page.set_viewport_size({"width": 1280, "height": 800})
    page.keyboard.press("Enter")
    on(4)
    page.keyboard.press("x")
    page.keyboard.type("Spam, 1 of many")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No disputed item is waiting")).to_be_visible()

    page.get_by_role("link", name="Go to the releases").click()
    page.get_by_label("Split into train").check()
    axe(page)
    page.get_by_role("button", name="Make the release").click()
    page.get_by_role("link", name="Release 1", exact=True).click(timeout=90_000)
    expect(page.get_by_text("1 excluded by a curator")).to_be_visible()
    page.set_viewport_size({"width": 360, "height": 660})
    axe(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="main as CSV").click()
    gold = list(csv.DictReader(download.value.path().read_text(encoding="utf-8").splitlines()))
    assert {row["item"]: row["label"] for row in gold} == {"1": A, "2": F, "3": A}
    assert json.loads(gold[0]["spans"]) == [span(TEXTS[0], "new lane", "parking", F), parking]


def test_a_note_goes_with_any_decision_and_nothing_typed_is_dropped_unasked(server, live, launch, desktop):
    round = launch("stance", TEXTS[:3])
    vote(round, [F, F, F], [A, A, A])
    page, asked = desktop, []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    page.goto(server.sign_in_link())
    page.goto(f"{live.url}/{round.path}curate/?item=1&next=2")
    page.keyboard.press("n")
    page.keyboard.type("Sarcasm")
    page.keyboard.press("Escape")
    page.keyboard.press("e")
    page.get_by_role("radio").last.check()
    page.keyboard.press("Escape")
    page.keyboard.press("1")
    page.get_by_role("link", name="Next").click(no_wait_after=True)
    until(lambda: page.wait_for_timeout(1) or asked == ["confirm", "beforeunload"], 20)
    page.keyboard.press("e")
    page.get_by_role("button", name="Save").dblclick()
    expect(page.locator("#case")).to_contain_text("Item 2 ")
    page.get_by_label("Note N", exact=True).fill("Spam")
    page.get_by_text("Exclude X").click()
    page.get_by_role("button", name="Exclude item").click()
    expect(page.get_by_text("Item 2 is excluded.")).to_be_visible()
    made = ok(live.get(f"{round.path}curation/decisions/"))["results"]
    assert [(one["labels"], one["note"]) for one in made] == [({}, "Spam"), ({"stance": N}, "Sarcasm")]


def test_a_form_is_sent_once_however_often_it_is_pressed(server, live, launch, desktop):
    round = launch("stance", TEXTS[:1])
    vote(round, [F])
    desktop.goto(server.sign_in_link())
    desktop.goto(f"{live.url}/studies/{round.study}/releases/")
    went = desktop.get_by_role("button", name="Make the release").evaluate(
        """button => {
            const events = [];
            addEventListener("submit", (event) => events.push(event), { capture: true });
            [1, 2, 3].forEach(() => button.click());
            return events.map((event) => !event.defaultPrevented);
        }"""
    )
    assert went == [True, False, False]


def test_a_typed_wording_is_saved_with_whatever_is_decided_next(server, live, launch, desktop, tolerated):
    round = launch("elicit", [], settings={"prompts": ["Bike lanes"], "count": 5})
    texts = [
        "Shops loose custom",
        "Kids ride too school",
        "Parkin is scarce",
        "Air gets cleener",
        "Noise drops alot",
    ]
    round.join().work({"assertions": [{"text": text} for text in texts]})
    page = desktop
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(server.sign_in_link())
    page.goto(f"{live.url}/{round.path}review/")

    def row(text):
        return page.get_by_role("listitem").filter(has_text=text)

    def reword(text, wording):
        row(text).get_by_role("button", name="Edit").click()
        row(text).get_by_role("textbox").fill(wording)

    def waiting(count):
        expect(page.get_by_text(f"{count} of 5 assertions still to review")).to_be_visible()
        expect(page.locator(".htmx-settling, .htmx-request")).to_have_count(0)

    row(texts[1]).get_by_role("checkbox").check()
    reword(texts[0], "Shops lose custom")
    row(texts[0]).get_by_role("button", name="Accept").click()
    waiting(4)
    expect(row(texts[1]).get_by_role("checkbox")).to_be_checked()

    tolerated.append("400")
    reword(texts[1], "Kids ride to school")
    page.get_by_role("button", name="Merge", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("at least two")
    expect(row(texts[1]).get_by_role("checkbox")).to_be_checked()
    row(texts[2]).get_by_role("checkbox").check()
    reword(texts[2], "Never mind")
    row(texts[2]).get_by_role("button", name="Cancel").click()
    row(texts[1]).focus()
    page.keyboard.press("m")
    waiting(2)

    reword(texts[3], "Air gets cleaner")
    page.get_by_role("button", name="Accept all waiting").click()
    page.get_by_role("link", name="Accepted 4").click()
    page.wait_for_load_state()
    reword(texts[4], "Noise drops a lot")
    page.get_by_role("button", name="Make 4 items").click()
    expect(page.get_by_text("4 have become items.")).to_be_visible(timeout=90_000)
    made = {item["text"] for item in ok(live.get(f"studies/{round.study}/items/"))["results"]}
    assert made == {"Shops lose custom", "Kids ride to school", "Air gets cleaner", "Noise drops a lot"}
    assert texts[2] in [one["text"] for one in ok(live.get(f"{round.path}review/"))["results"]]


def test_the_second_click_of_a_double_click_does_not_decide_the_next_item(server, live, launch, desktop):
    round = launch("stance", TEXTS[:3])
    vote(round, [F, F, F], [A, A, A])
    desktop.goto(server.sign_in_link())
    desktop.goto(f"{live.url}/{round.path}curate/?item=1&next=2")
    accept = desktop.get_by_role("button", name="Accept").first
    accept.click()
    expect(desktop.locator("#case")).to_contain_text("Item 2 ")
    desktop.wait_for_load_state()
    accept.hover()
    desktop.mouse.down(click_count=2)
    desktop.mouse.up(click_count=2)
    desktop.get_by_role("button", name="Accept").nth(1).click()
    expect(desktop.get_by_text("Item 2 is decided.")).to_be_visible()
    made = ok(live.get(f"{round.path}curation/decisions/"))["results"]
    assert [one["item"] for one in made] == ["2", "1"] and made[0]["labels"] != made[1]["labels"]
