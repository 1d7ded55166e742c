"""A coder marks an item, meets the team, and changes their mind."""

from playwright.sync_api import expect

from tests.frontend.annotator import TEXTS, button, expect_finished, expect_heading, expect_text, press, visit
from tests.support.clients import ok


def link(page, name):
    return page.get_by_role("link", name=name)


def test_a_coder_marks_meets_and_changes_an_answer(server, live, desktop, phone, axe):
    items = [{"text": text} for text in TEXTS[:2]]
    study = live.create(
        {"slug": "main", "kind": "stance", "judgments_per_unit": 2},
        items=items,
        recruitment={"source": "invitation"},
    )
    round = live.open(study, "main")
    ok(live.post(f"studies/{study}/recruits/", json={"names": ["Ann", "Bob"]}))
    ann, bob = (one["link"] for one in ok(live.get(f"studies/{study}/recruits/"))["results"])
    round.join(invitation=bob.partition("=")[2]).work({"stance": "against"})

    visit(phone, ann)
    button(phone, "Menu").tap()
    phone.get_by_role("button", name="Mark for discussion").tap()
    phone.get_by_label("What would you like to discuss?").fill("Is this irony?")
    button(phone, "Save the mark").tap()
    button(phone, "Continue").tap()
    for text in TEXTS[:2]:
        expect_text(phone, text)
        button(phone, "Favor").tap()
    expect_finished(phone)
    button(phone, "Your rounds").tap()
    expect(phone.get_by_text("2 of 2 done")).to_be_visible()
    axe(phone)
    link(phone, "Your answers").tap()
    expect(phone.locator(".remark")).to_have_text("Is this irony?")
    axe(phone)

    desktop.goto(server.sign_in_link())
    desktop.goto(f"{live.url}/{round.path}")
    link(desktop, "Discussion").click()
    desktop.get_by_label("Those that coders have marked").check()
    button(desktop, "Preview").click()
    expect(desktop.get_by_text("Everyone has coded it.")).to_be_visible()
    button(desktop, "Open for discussion").click()
    expect(desktop.locator(".compared .unusual")).to_have_count(2)
    desktop.locator("#accept-note").fill("Yes, irony.")
    button(desktop, "Accept Bob’s answer").click()
    expect(desktop.locator("td.decided")).to_contain_text("Against")
    axe(desktop)

    phone.reload()
    link(phone, "Discussion").first.tap()
    expect(phone.get_by_text("Yes, irony.")).to_be_visible()
    axe(phone)
    link(phone, "Change my answer").tap()
    expect_text(phone, TEXTS[0])
    expect(button(phone, "Favor")).to_have_attribute("aria-pressed", "true")
    button(phone, "Against").tap()
    expect(phone.locator(".before")).to_have_text("Before: Favor")
    assert [one["blind_value"] for one in round.answers() if one["later"]] == [{"stance": "favor"}]

    # In another browser, and left as it was.
    desktop.goto(phone.url.replace("/discussion/", "/answers/"))
    link(desktop, "Change my answer").first.click()
    expect_text(desktop, TEXTS[1])
    press(desktop, ".")
    expect_heading(desktop, "main")
    expect(desktop.locator(".coded:target")).to_contain_text(TEXTS[1])
