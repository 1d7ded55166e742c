"""A curator at the keyboard, and the release that follows."""

import csv
import json

from playwright.sync_api import expect

from tests.gold.made import decide, span, vote
from tests.support.clients import ok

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
    assert json.loads(gold[0]["spans"]) == [span(TEXTS[0], "new lane", "parking", F)]
